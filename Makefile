# Short names for the usual jobs. CMake does the building, in build/.

.PHONY: tool test lint clean
.NOTPARALLEL:

tool:
	@scripts/configure tool
	@cmake --build build --target tracevic

test lint:
	@scripts/$@

clean:
	rm -rf build
