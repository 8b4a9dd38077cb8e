package sheet_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"selenium-flow/shared/text/sheet"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "\ufeffsep=;\r\nTitle\r\n\r\na;;b\r\n\"1\r\n2\";;5\"\r\n", "a\n1,5\n", "a\tb\n\t'=1\nTotal\t3", "a|b\n\"x"} {
		f.Add(seed, "A")
	}
	f.Fuzz(func(t *testing.T, text, column string) {
		s, lines, err := sheet.Read(text, strings.Fields(column))
		if err != nil {
			return
		}
		if len(lines) != len(s.Rows) || !slices.IsSorted(lines) || !json.Valid(s.JSON()) || slices.Contains(s.Columns, "") ||
			len(slices.Compact(slices.Sorted(slices.Values(s.Columns)))) != len(s.Columns) ||
			slices.ContainsFunc(s.Rows, func(row sheet.Row) bool { return len(row) != len(s.Columns) || slices.Contains(row, nil) }) {
			t.Errorf("got %q at the lines %v: %s", s.Columns, lines, s.JSON())
		}
	})
}

// A file that was saved here reads back the same, but for the spaces around a cell and what keeps a part of it from being a formula.
func FuzzSavedFile(f *testing.F) {
	for _, seed := range []string{"=1+1", "-5", "a,\"b\"\nc", "'x", "é\t|"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if cell = strings.TrimSpace(cell); !utf8.ValidString(cell) || strings.Contains(cell, "\r") {
			return
		}
		saved := sheet.Sheet{Columns: []string{"id", "text"}, Rows: []sheet.Row{{new("x"), &cell}, {new("y"), new("z")}}}
		read, _, err := sheet.Read(string(saved.CSV()), saved.Columns)
		if err != nil || len(read.Rows) != 2 {
			t.Fatalf("%q gave %s: %v", saved.CSV(), read.JSON(), err)
		}
		got := *read.Rows[0][1]
		if strings.ReplaceAll(got, "'", "") != strings.ReplaceAll(cell, "'", "") || got != cell && !strings.ContainsAny(cell, "';\n") {
			t.Errorf("%q came back as %q", cell, got)
		}
	})
}
