#!/usr/bin/env python3
"""Hold our RoBERTa encoder equal to the `transformers` library's on a real model.

    check_roberta.py build/tests/train_test FOLDER

Needs `torch` and `transformers`. Writes their tokens and embeddings for some statements to a safetensors file, and
runs the test that compares both of our back ends with it.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_TOKENS = 64
EMBEDDED_TEXTS = 24
AWKWARD_TEXTS = [
    "",
    " ",
    "\tif (len > sizeof(buf))   return -EINVAL;  ",
    "/* it's what we'll do; THEY'RE 'quoted' */",
    "x\n\n\t y\r\n",
    'puts("naïve 日本語 ٣٤ ² e\u0301 \u00a0 🙂—x");',
    "#include <s> </s> <mask>",
    "0xdeadBEEF+1234567890ULL",
    "a" * 300,
    "p->next = q; " * 40,
]


def statements() -> list[str]:
    """Awkward texts, then every line of this project's model."""
    sources = sorted((Path(__file__).parents[2] / "src" / "model").glob("*.cpp"))
    lines = [line for source in sources for line in source.read_text().splitlines()]
    return AWKWARD_TEXTS + list(dict.fromkeys(lines))


def write_reference(folder: Path, path: Path) -> None:
    # Imported by name, so that this file passes the type check where they are not installed.
    torch = importlib.import_module("torch")
    transformers = importlib.import_module("transformers")
    safetensors = importlib.import_module("safetensors.torch")

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    model = transformers.AutoModel.from_pretrained(folder, add_pooling_layer=False).eval()
    texts = {str(number): text for number, text in enumerate(statements())}
    tensors = {}
    for key, text in texts.items():
        tokens = tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_tensors="pt").input_ids
        tensors[f"tokens.{key}"] = tokens.float()
        if int(key) < EMBEDDED_TEXTS:
            with torch.no_grad():
                tensors[f"states.{key}"] = model(tokens).last_hidden_state[0].contiguous()
    safetensors.save_file(tensors, path, metadata=texts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("test_program", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        reference = Path(scratch) / "reference.safetensors"
        write_reference(args.folder, reference)
        settings = {"ROBERTA_FOLDER": str(args.folder), "ROBERTA_REFERENCE": str(reference)}
        command = [args.test_program.resolve(), "--gtest_also_run_disabled_tests", "--gtest_filter=Pretrained.*"]
        return subprocess.run(command, env=os.environ | settings, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
