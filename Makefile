# Short names for the usual jobs. CMake does the building, in build/.

PREFIX ?= /usr/local

.PHONY: tool install package test lint clean
.NOTPARALLEL:

tool:
	@scripts/configure tool
	@cmake --build build --target installable

install: tool
	cmake --install build --prefix "$(PREFIX)" --strip

package: tool
	@scripts/install-packages package
	cpack --config build/CPackConfig.cmake

test lint:
	@scripts/$@

clean:
	rm -rf build
