package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"selenium-flow/shared/fault"
)

// maxProblems is how many an error spells out.
const maxProblems = 100

// Problem is one thing to mend. It may name a key, but never quotes a value or a line.
type Problem struct {
	Position
	// Step counts from 1, and is 0 outside the steps.
	Step int    `json:"step,omitempty"`
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
}

// Sentence is the problem with its step, and without its position.
func (p Problem) Sentence() string {
	switch {
	case p.ID != "":
		return fmt.Sprintf("step %d (id %s): %s", p.Step, quote(p.ID), p.Text)
	case p.Step > 0:
		return fmt.Sprintf("step %d: %s", p.Step, p.Text)
	}
	return p.Text
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Sentence()
	}
	return fmt.Sprintf("line %d, column %d: %s", p.Line, p.Column, p.Sentence())
}

// Problems is the cause of every refusal of a document.
type Problems []Problem

// Error says nothing of the document, since a cause goes to the log.
func (Problems) Error() string { return "the flow is not valid" }

// Err is the refusal that lists the problems, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	if len(ps) == 1 {
		return fault.New(fault.Invalid, "The flow has a problem: %s", ps[0]).Because(ps)
	}
	lines := ps[:min(len(ps), maxProblems)].Strings()
	if len(ps) > maxProblems {
		lines = append(lines, fmt.Sprintf("and %d more.", len(ps)-maxProblems))
	}
	return fault.New(fault.Invalid, "The flow has %d problems:\n- %s", len(ps), strings.Join(lines, "\n- ")).Because(ps)
}

// Strings spells each problem out.
func (ps Problems) Strings() []string {
	var lines []string
	for _, p := range ps {
		lines = append(lines, p.String())
	}
	return lines
}

// inOrder puts them as they stand in the file, or failing that by step.
func (ps Problems) inOrder() Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column, a.Step-b.Step) })
	return ps
}

func (ps *Problems) add(step *Step, at Position, format string, args ...any) {
	p := Problem{Position: at, Text: fmt.Sprintf(format, args...)}
	if step != nil {
		p.Step, p.ID = step.N, step.ID
	}
	*ps = append(*ps, p)
}

func refuse(at Position, format string, args ...any) error {
	return Problems{{Position: at, Text: fmt.Sprintf(format, args...)}}.Err()
}

// quote makes a name fit to stand in a problem.
func quote(name string) string { return fmt.Sprintf("%q", fault.Clip(name, 64)) }

// listed names the first few.
func listed(names []string) string {
	const most = 30
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = quote(names[i])
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
