"""Index and search generated wikis, and time the program's start.

python benchmarks/scale.py [SIZE...]      by default 2000 20000 200000

Bare is bm25s's `retrieve` on the same full texts, one embedding, and its product with the same vectors.
"""

import os
import random
import statistics
import sys
import tempfile
from pathlib import Path

import bm25s
import numpy as np
from generated import fill, skills, words
from measuring import command, seconds
from stillroom import Wiki, search_skills
from stillroom.runtime.embeddings import load_embedder
from stillroom.runtime.settings import load_settings
from stillroom.wiki.search.catalogue import open_catalogue
from stillroom.wiki.search.terms import terms

PROGRAM = Path(sys.executable).with_name("stillroom")
QUERIES = [words(random.Random(seed), 6) for seed in range(60)]


def measure(size: int, scratch: Path, importing: float) -> None:
    wiki = Wiki(scratch / str(size), starter=False)
    fill(wiki, range(size))
    searching = (PROGRAM, "search", QUERIES[0], "--wiki", wiki.root, "--no-starter")
    (indexing, indexing_mb), (cold, cold_mb) = command(*searching), command(*searching)
    catalogue, embedder = open_catalogue([wiki]), load_embedder(load_settings().embedding_model)
    assert embedder
    stored = sum(file.stat().st_size for file in catalogue.folder.rglob("*")) / 2**20
    vectors, plain = (
        np.load(next(catalogue.folder.glob("*/vectors-*.npy"))),
        bm25s.BM25.load(str(next(catalogue.folder.glob("*/full")))),
    )

    def bare(query: str) -> None:
        plain.retrieve([terms(query)], k=10, show_progress=False)
        np.argpartition(-(vectors @ embedder.embed([query])[0]), 10)

    search_skills(QUERIES[0], wiki)
    pairs = [(seconds(search_skills, query, wiki), seconds(bare, query)) for query in QUERIES * 3]
    (warm, base), (mean, mean_base) = (
        [average(one) for one in zip(*pairs, strict=True)]
        for average in (statistics.median, statistics.mean)
    )
    adding = [
        seconds(lambda one: (wiki.write(*one), search_skills(QUERIES[0], wiki)), one)
        for one in skills(range(size, size + 5))
    ]
    print(
        f"{size}: index {indexing:.1f} s ({indexing / base:.0f} bare),"
        f" {stored:.0f} MB on disk, {indexing_mb:.0f} MB of memory;"
        f" warm {warm / base:.2f} bare (mean {mean / mean_base:.2f}; bare is {base * 1000:.1f} ms);"
        f" cold {cold / importing:.2f} imports of openai, {cold_mb:.0f} MB;"
        f" adding one {statistics.median(adding) / indexing:.3%} of indexing",
        flush=True,
    )


with tempfile.TemporaryDirectory() as folder:
    os.environ["STILLROOM_CACHE"] = f"{folder}/cache"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    starter = (PROGRAM, "search", "soft studio light", "--wiki", f"{folder}/none")
    first = command(*starter)[0]
    lines = [(sys.executable, "-c", "import openai"), starter, (PROGRAM, "--help")]
    rounds = [[command(*line)[0] for line in lines] for _ in range(15)]
    importing, searching, helping = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Against importing openai: --help {helping / importing:.2f},"
        f" a cold search {searching / importing:.2f}, the first ever {first / importing:.2f}",
        flush=True,
    )
    for size in map(int, sys.argv[1:] or (2000, 20_000, 200_000)):
        measure(size, Path(folder), importing)
