"""The CPU time and the memory of queries on saved results of a million words, and of ten million.

The results are those of VUA's training texts, repeated under new document names with invented metadata.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import count, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

WORDS_PER_DOCUMENT = 2000
QUERIES = (
    "rates --by party",
    "rates --by domain --by party",
    "rates --by year:10 --by party -o figure.pdf",
    "rates --by lemma",
    "rates --by domain --topic economy,tax*,price* --where year>=1981",
    "keyness --by party",
    "keyness --by party --of domain,topic -o table.csv",
    "detect --where domain=war",
    "detect --sample 50 --per party -o sample.xlsx",
    "to_pandas",
)
PANDAS_PROGRAM = "import sys, metaverb; metaverb.read(sys.argv[1]).to_pandas()"


def write_results(directory, pos, word_count, file_format):
    """Return the path of saved results in `directory`, and create them unless they exist."""
    import metaverb
    from metaverb.datasets.splits import Corpora

    source_path, lines_path = directory / f"{pos}.jsonl", directory / f"{pos}-{word_count}.jsonl"
    if not source_path.exists():
        text_path = directory / "text.txt"
        text_path.write_text("\n\n".join(sentence.text for sentence in Corpora()["vua/train"]), encoding="utf-8")
        metaverb.read(text_path, pos=pos, speakers="none").save(source_path)
    if not lines_path.exists():
        repeat_records(list(map(json.loads, source_path.read_bytes().splitlines())), word_count, lines_path)
    if not (path := lines_path.with_suffix(f".{file_format}")).exists():
        metaverb.read(lines_path).save(path)
    return path


def repeat_records(records, word_count, path):
    total = 0
    with path.open("w", encoding="utf-8") as stream:
        for index in count():
            record, number = records[index % len(records)], total // WORDS_PER_DOCUMENT
            meta = {"party": "AB"[number % 2], "year": 1950 + number // 2 * 7 % 60, "author": f"author {number % 50}"}
            stream.write(json.dumps(record | {"doc": f"{number}.txt", "meta": meta}, ensure_ascii=False) + "\n")
            if (total := total + record["words"]) >= word_count:
                return


def measure_query(query, path, pos):
    """Return the user and system seconds, and the peak megabytes, of a process that runs `query` on `path`."""
    arguments = ["-m", "metaverb", *query.split(), "--pos", pos] if query != "to_pandas" else ["-c", PANDAS_PROGRAM]
    with TemporaryDirectory() as directory:
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen([sys.executable, *arguments, path], cwd=directory, **streams) as process:
            messages = process.stderr.read().decode()
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="where the saved results are kept between runs")
    parser.add_argument("--words", type=int, nargs="+", default=[10**6, 10**7])
    parser.add_argument("--pos", nargs="+", default=["verb", "all"])
    parser.add_argument("--formats", nargs="+", default=["jsonl", "parquet"], choices=["jsonl", "parquet"])
    parser.add_argument("--queries", nargs="+", default=QUERIES)
    parser.add_argument("--runs", type=int, default=3, help="the median of these is printed")
    arguments = parser.parse_args()
    arguments.directory.mkdir(exist_ok=True)
    for pos, word_count, file_format in product(arguments.pos, arguments.words, arguments.formats):
        # A child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as pool:
            path = pool.submit(write_results, arguments.directory.resolve(), pos, word_count, file_format).result()
        print(f"--pos {pos}, {word_count:,} words, {file_format}")
        for query in arguments.queries:
            seconds, megabytes = zip(*(measure_query(query, path, pos) for _ in range(arguments.runs)), strict=True)
            print(f"  {median(seconds):6.1f} s {max(megabytes):6.0f} MB  {query}", flush=True)


if __name__ == "__main__":
    main()
