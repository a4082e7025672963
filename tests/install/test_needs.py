import subprocess

from cli.program import ROOT
from install.building import InstallTest


class Needs(InstallTest):
    def test_all_the_missing_libraries_are_named_with_how_to_install_them(self) -> None:
        nowhere = [f"-DCMAKE_FIND_ROOT_PATH={self.folder}"]
        nowhere += [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY")]
        command = ["cmake", "-S", ROOT, "-B", self.folder / "out", *nowhere]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("Not found: fmt, Boost 1.81, GMP.", done.stderr)
        self.assertIn("apt install g++ cmake libfmt-dev libgmp-dev", done.stderr)
