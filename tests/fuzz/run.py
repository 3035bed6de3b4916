"""Fuzzes readers under the address and undefined-behaviour sanitizers, and fails if one of them does."""

import argparse
import collections
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.fuzz.seeds import SEEDS, encoded
from tools.checker import ROOT

FUZZER = Path(os.environ.get("SHAPEPROOF_FUZZER", ROOT / "build/address/bin/fuzzer"))
WORK = ROOT / "build/fuzz"
# Under the sanitizers the solver's budget can last minutes. An input that is slow gets that long only at the end.
PATIENCE_S, FINAL_PATIENCE_S = 5, 600
LIMITS = [f"-timeout={FINAL_PATIENCE_S}", "-rss_limit_mb=2048", "-max_len=8192"]

# Naming functions and looking for leaks take seconds, so both wait until the fuzzing is over.
QUICK = {
    "ASAN_OPTIONS": "symbolize=0:malloc_context_size=0:detect_leaks=0:quarantine_size_mb=32",
    "UBSAN_OPTIONS": "symbolize=0",
}


class Campaign:
    """Its folder keeps the corpus and the findings from one run to the next."""

    def __init__(self, reader):
        self.reader = reader
        self.folder = WORK / reader
        self.corpus, self.findings, self.empty = (self.folder / name for name in ("corpus", "findings", "empty"))
        self.dictionary = self.folder / "dictionary"
        self.command = [FUZZER, f"--reader={reader}", *LIMITS, f"-artifact_prefix={self.findings}/"]

    def sow(self):
        for folder in (self.corpus, self.findings, self.empty / ".git"):
            folder.mkdir(parents=True, exist_ok=True)
        tokens = collections.Counter()
        for seed in map(encoded, SEEDS[self.reader]()):
            (self.corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
            tokens.update(set(re.findall(rb"[A-Za-z_]\w{2,24}|[!-/:-@\[-^{-~]{2,4}", seed)))
        escaped = ("".join(f"\\x{byte:02x}" for byte in token) for token, _ in tokens.most_common(2000))
        self.dictionary.write_text("".join(f'"{token}"\n' for token in escaped))

    def fuzz(self, seconds):
        """Goes on past each finding, until it has had so much CPU time. Returns the figures."""
        keep_going = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1", f"-timeout={PATIENCE_S}"]
        log = self.folder / "log"
        command = [
            *self.command,
            *keep_going,
            "-entropic_scale_per_exec_time=1",
            f"-dict={self.dictionary}",
            self.corpus,
        ]
        with log.open("w") as output, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            environment = os.environ | QUICK | {"TMPDIR": scratch}
            fuzzer = subprocess.Popen(command, cwd=self.empty, env=environment, stderr=output, start_new_session=True)
            try:
                while (spent := cpu_seconds(fuzzer.pid)) < seconds:
                    if fuzzer.poll() is not None:
                        sys.exit(f"{self.reader}: the fuzzer ended early; see {log}")
                    time.sleep(0.5)
            finally:
                if fuzzer.poll() is None:
                    os.killpg(fuzzer.pid, signal.SIGKILL)
                fuzzer.wait()
        runs, edges = [("0", "0"), *re.findall(r"^#(\d+): cov: (\d+)", log.read_text(errors="replace"), re.M)][-1]
        return f"{spent:.0f} s of CPU time, {int(runs):,} runs, {int(edges):,} edges"

    def failures(self):
        """The findings that still fail, by cause, the smallest first. The others are deleted."""
        by_cause = collections.defaultdict(list)
        for path in sorted(self.findings.iterdir(), key=lambda path: path.stat().st_size):
            done = subprocess.run([*self.command, path], cwd=self.empty, capture_output=True, check=False)
            if done.returncode == 0:
                path.unlink()
            else:
                by_cause[cause_in(done.stderr.decode(errors="replace"))].append(path)
        return by_cause

    def leaks(self):
        """Runs the whole corpus once. Empty if that ends cleanly."""
        command = [*self.command, "-runs=0", "-detect_leaks=0", self.corpus]
        done = subprocess.run(command, cwd=self.empty, capture_output=True, check=False)
        return {cause_in(done.stderr.decode(errors="replace")): [self.corpus]} if done.returncode != 0 else {}


def cpu_seconds(process):
    """Its own, and those of the children that it has waited for."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def cause_in(report):
    kind = re.search(r"^terminate called.*|Assertion .*|(?<=^SUMMARY: ).*", report, re.M)
    place = re.search(r" in .*\b((?:analyzer|frontends|ir|solver)/[\w/]+\.cpp:\d+)", report)
    return (kind[0].strip() if kind else "it failed") + (f", under {place[1]}" if place else "")


def main():
    parser = argparse.ArgumentParser("./dev fuzz", description=__doc__)
    parser.add_argument("readers", nargs="*", metavar="READER", help=f"of {', '.join(SEEDS)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time for each; 0 only retries the findings")
    options = parser.parse_args()
    if unknown := [reader for reader in options.readers if reader not in SEEDS]:
        parser.error(f"there is no reader {unknown[0]}")
    is_clean = True
    for campaign in map(Campaign, options.readers or SEEDS):
        if options.seconds > 0 or not campaign.dictionary.exists():
            campaign.sow()
        if options.seconds > 0:
            print(f"{campaign.reader}: {campaign.fuzz(options.seconds)}", flush=True)
        for cause, paths in (campaign.failures() or campaign.leaks()).items():
            is_clean = False
            print(f"{campaign.reader}: {cause}\n  {FUZZER} --reader={campaign.reader} -runs=0 {paths[0]}", flush=True)
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
