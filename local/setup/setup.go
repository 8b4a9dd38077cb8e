// Package setup finds the programs that a local server runs, and installs the
// missing ones.
package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Browser is a browser with a driver that suits it.
type Browser struct {
	// Name is chrome or firefox.
	Name    string
	Binary  string
	Driver  string
	Version string
}

// Toolchain holds the absolute paths of what a local server runs.
type Toolchain struct {
	Java    string
	Node    string
	GridJar string
	// Dynalite is the folder of the dynalite npm package.
	Dynalite string
	Browsers []Browser
	// FFmpeg is empty unless the server records.
	FFmpeg string
}

// Part is one thing that a local server needs, found or not.
type Part struct {
	Name    string
	Path    string
	Version string
	// Driver is set for a browser.
	Driver string
	// Problem says why the part cannot be used; it is empty when it can.
	Problem string
}

// Report says what this machine has.
type Report struct {
	node, dynalite, java, gridJar, chrome, firefox Part

	machine machine
	// tried is set once an install has failed to mend what is still missing.
	tried bool
}

// Need is how much of a Report a purpose needs.
type Need int

// Each need includes those before it.
const (
	// Stores is enough to serve with a Grid that runs elsewhere.
	Stores Need = iota
	// OneBrowser adds a local Grid with Chrome or Firefox.
	OneBrowser
	// BothBrowsers is what the tests need.
	BothBrowsers
)

// Survey looks for every part and installs nothing.
func Survey(ctx context.Context) (Report, error) {
	m, err := thisMachine()
	if err != nil {
		return Report{}, err
	}
	return m.survey(ctx), ctx.Err()
}

func (m machine) survey(ctx context.Context) Report {
	r := Report{machine: m}
	var probes sync.WaitGroup
	probes.Go(func() { r.node = m.findNode(ctx, leastNode) })
	probes.Go(func() { r.dynalite = m.findDynalite() })
	probes.Go(func() { r.java = m.findJava(ctx) })
	probes.Go(func() { r.gridJar = m.findGridJar() })
	probes.Go(func() { r.chrome = m.findBrowser(ctx, chrome) })
	probes.Go(func() { r.firefox = m.findBrowser(ctx, firefox) })
	probes.Wait()
	return r
}

// Parts lists every part, found or not.
func (r Report) Parts() []Part {
	return []Part{r.node, r.dynalite, r.java, r.gridJar, r.chrome, r.firefox}
}

func (r Report) missing(need Need) []Part {
	parts := r.Parts()
	switch {
	case need == Stores:
		parts = []Part{r.node, r.dynalite}
	case need == OneBrowser && (r.chrome.found() || r.firefox.found()):
		parts = []Part{r.node, r.dynalite, r.java, r.gridJar}
	}
	return slices.DeleteFunc(parts, Part.found)
}

// Toolchain returns the parts that were found, or an error that names those
// which need lacks and the command that mends them.
func (r Report) Toolchain(need Need) (Toolchain, error) {
	if missing := r.missing(need); len(missing) > 0 {
		var text strings.Builder
		text.WriteString("this machine lacks:\n")
		for _, part := range missing {
			fmt.Fprintf(&text, "  %s: %s\n", part.Name, part.Problem)
		}
		return Toolchain{}, errors.New(text.String() + r.Remedy(need))
	}
	tools := Toolchain{Java: r.java.Path, Node: r.node.Path, GridJar: r.gridJar.Path, Dynalite: r.dynalite.Path}
	for _, part := range []Part{r.chrome, r.firefox} {
		if part.found() {
			tools.Browsers = append(tools.Browsers,
				Browser{Name: strings.ToLower(part.Name), Binary: part.Path, Driver: part.Driver, Version: part.Version})
		}
	}
	return tools, nil
}

func (p Part) found() bool { return p.Problem == "" }
