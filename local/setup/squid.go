package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

const leastSquid = 5

var squid = program{
	names:   []string{"squid"},
	places:  []string{"usr/sbin/squid", "usr/local/sbin/squid", "opt/homebrew/sbin/squid"},
	flag:    "-v",
	version: regexp.MustCompile(`Version (\d[\d.]*)`),
}

// Squid returns the path of the proxy that the stack runs, and installs it if it
// is missing. Only the tests need it.
func Squid(ctx context.Context, out io.Writer) (string, error) {
	m, err := thisMachine()
	if err != nil {
		return "", err
	}
	find := func() Part { return atLeast("Squid", leastSquid, m.candidates(ctx, squid)) }
	part := find()
	if !part.found() {
		in := &installer{machine: m, out: out}
		err = m.cache.locked(ctx, out, func() { part = in.ensure(ctx, find, func() error { return in.unpackSquid(ctx) }) })
	}
	if err == nil && !part.found() {
		err = fmt.Errorf("%s: %s\nInstall your system's squid package, such as with `brew install squid`", part.Name, part.Problem)
	}
	return part.Path, err
}

// unpackScript unpacks the package, and those of its dependencies that are
// missing. It keeps package lists of its own, since only root may update the system's.
const unpackScript = `set -eu
mkdir -p apt/lists/partial
apt() { apt-get -qq -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o APT::Sandbox::User=root "$@"; }
apt update || true
apt download $(apt install --simulate --no-install-recommends squid | awk '$1 == "Inst" { print $2 }')
for package in *.deb; do dpkg-deb --extract "$package" .; done
rm -r apt *.deb
[ -e usr/sbin/squid ] || ln -s squid-gnutls usr/sbin/squid
`

const squidLauncher = `#!/bin/sh
root=$(dirname "$0")/..
LD_LIBRARY_PATH=$(printf %s: "$root"/usr/lib/*-linux-gnu*)$root/usr/lib exec "$root/usr/sbin/squid" "$@"
`

// unpackSquid does not install the package, which would need root and start a
// system service.
func (in *installer) unpackSquid(ctx context.Context) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return errUnavailable
	}
	in.announce("squid", "apt-get download")
	return in.cache.fill("squid", func(dir string) error {
		if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o755); err != nil {
			return err
		}
		unpack := command(ctx, "sh", "-c", unpackScript)
		unpack.Dir = dir
		if err := run(unpack); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "bin", "squid"), []byte(squidLauncher), 0o755)
	})
}
