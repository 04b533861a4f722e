"""Time and peak memory of each reader and writer through the command line, at a usual size and ten times it.

Then the report's response in Chromium at 100,000 verbs. The text is VUA's training sentences.
"""

import csv
import html
import json
import os
import shutil
import statistics
import tempfile
import textwrap
import time
import timeit
from collections import deque
from itertools import cycle, islice
from pathlib import Path

import docx
import openpyxl
import pyarrow.parquet
from measurement import measure_command
from playwright.sync_api import sync_playwright
from reportlab.pdfgen.canvas import Canvas

from metaverb.datasets.splits import Corpora
from metaverb.io.inputs import InputReader

SENTENCE_COUNT = 700  # about 10,000 words


def write_inputs(size):
    texts = [sentence.text for sentence in islice(Corpora()["vua/train"], size)]
    lines = [line for text in texts for line in textwrap.wrap(text, 80)]
    cues = "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{html.escape(line)}\n\n" for n, line in enumerate(lines, 1))
    for name, content in {
        "txt": "\n\n".join(texts),
        "md": "\n\n".join(texts),
        "unpunctuated.txt": " ".join(filter(str.isalpha, " ".join(texts).lower().split())),
        "transcript.txt": "\n".join(f"{speaker}: {text}" for speaker, text in zip(cycle(["Ana", "Ben"]), texts)),
        "html": "".join(f"<p>{html.escape(text)}" for text in texts),
        "srt": cues,
        "vtt": "WEBVTT\n\n" + cues.replace(",000", ".000"),
        "jsonl": "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)),
    }.items():
        Path(f"in.{name}").write_text(content, encoding="utf-8")
    with Path("in.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("id", "text"), *enumerate(texts)])
    workbook, word_document, canvas = openpyxl.Workbook(), docx.Document(), Canvas("in.pdf")
    workbook.active.append(("id", "text"))
    Path("in.directory").mkdir()
    for index, text in enumerate(texts):
        workbook.active.append((index, text))
        word_document.add_paragraph(text)
        Path(f"in.directory/{index}.txt").write_text(text, encoding="utf-8")
    for index, line in enumerate(lines):
        canvas.drawString(40, 800 - 14 * (index % 50), line)
        if index % 50 == 49:
            canvas.showPage()
    workbook.save("in.xlsx"), word_document.save("in.docx"), canvas.save()
    pyarrow.parquet.write_table(pyarrow.table({"text": texts}), "in.parquet")
    measure_command("detect", "in.csv", "-o", "saved.jsonl")
    measure_command("detect", "saved.jsonl", "-o", "in.cupt")
    measure_command("detect", "saved.jsonl", "-o", "sheet.csv")
    for annotator, label in (("a", "literal"), ("b", "metaphor")):  # synthetic decisions
        sheet = Path("sheet.csv").read_text("utf-8").replace(",metaphor,,", ",metaphor,metaphor,")
        Path(f"{annotator}.csv").write_text(sheet.replace(",literal,,", f",literal,{label},", 99), "utf-8")


def format_measurement(*arguments):
    return "{:.1f} s, {:.0f} MB".format(*measure_command(*arguments))


def time_reading(path):
    """Return the median CPU time of seven reads of `path`, without the model."""

    def read_file():
        reader = InputReader()
        deque(reader.read_inputs(reader.find_inputs([path])), maxlen=0)

    return statistics.median(timeit.repeat(read_file, timer=time.process_time, repeat=7, number=1))


def time_report():
    records = [json.loads(line) for line in Path("saved.jsonl").read_text(encoding="utf-8").splitlines()]
    copies = -(-100_000 // sum(len(record["verbs"]) for record in records))
    with Path("many.jsonl").open("w", encoding="utf-8") as stream:
        for index, record in enumerate(records * copies):
            stream.write(json.dumps(record | {"doc": str(index // 100), "meta": {"group": index // 100 % 3}}) + "\n")
    print("report:", format_measurement("rates", "many.jsonl", "--by", "group", "-o", "many.html"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, action in {
            "open": lambda: page.goto(Path("many.html").resolve().as_uri()),
            "slider": lambda: page.press("#threshold", "ArrowRight"),
            "search": lambda: page.fill("#search", "take"),
            "sort": lambda: page.click("th.left button"),
        }.items():
            start = time.perf_counter()
            action()
            page.evaluate("new Promise(requestAnimationFrame)")
            print(f"  {name}: {time.perf_counter() - start:.2f} s")
        print(" ", page.inner_text("#summary"))


def main():
    results = {}
    with tempfile.TemporaryDirectory() as directory:
        for size in (SENTENCE_COUNT, 10 * SENTENCE_COUNT):
            os.chdir(tempfile.mkdtemp(dir=directory))
            write_inputs(size)
            jobs = [("detect", path.name, "-o", "out.jsonl") for path in sorted(Path().glob("in.*"))]
            file_formats = ("txt", "jsonl", "parquet", "csv", "xlsx", "cupt", "brat", "html")
            jobs += [("detect", "saved.jsonl", "-o", f"out.{file_format}") for file_format in file_formats]
            jobs += [
                ("rates", "saved.jsonl", "--by", "lemma"),
                ("agree", "a.csv", "b.csv"),
                ("evaluate", "--gold", "a.csv"),
            ]
            for job in jobs:
                results.setdefault(" ".join(job), []).append(format_measurement(*job))
        print(
            "bytes:", {file_format: Path(f"out.{file_format}").stat().st_size for file_format in ("jsonl", "parquet")}
        )
        for job, measurements in results.items():
            print(f"| `{job}` | {' | '.join(measurements)} |")
        print("reading alone:", {path.name: round(time_reading(path), 2) for path in sorted(Path().glob("in.*"))})
        time_report()


if __name__ == "__main__":
    main()
