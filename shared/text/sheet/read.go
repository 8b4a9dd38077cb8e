package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxColumns = 200
	// headerWithin is how many rows from the top the header is looked for.
	headerWithin = 30
)

// Column finds a name among columns, or else the one that differs only in letter case, spaces, dashes and underscores. It is -1 for none.
func Column(columns []string, name string) int {
	if i := slices.Index(columns, name); i >= 0 {
		return i
	}
	wanted := folded(name)
	alike := func(column string) bool { return wanted != "" && folded(column) == wanted }
	if i := slices.IndexFunc(columns, alike); i >= 0 && !slices.ContainsFunc(columns[i+1:], alike) {
		return i
	}
	return -1
}

func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-:*", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// record is a row of a file that is not empty, and the line on which it starts.
type record struct {
	cells []string
	line  int
}

func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

var separatorLine = regexp.MustCompile(`^"?sep=(.)"?\n`)

// Read takes a spreadsheet's CSV, and gives each row's line too. The header is the row that has the most of the wanted
// columns, which also tells the separator. What stands above it, and empty rows and columns, are left out.
func Read(text string, wanted []string) (_ Sheet, lines []int, _ error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	separators := []rune{',', ';', '\t', '|'}
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		separators, text = []rune(named[1]), text[len(named[0])-1:]
	}
	var best header
	for _, separator := range separators {
		top, _ := records(text, separator, headerWithin)
		if h := headerIn(top, wanted); h.beats(best) {
			best, best.separator = h, separator
		}
	}
	if best.cells == nil {
		_, err := records(text, separators[0], 1)
		return Sheet{}, nil, errors.Join(err, errors.New("it has no header"))
	}
	if len(wanted) > 0 && best.matches == 0 {
		return Sheet{}, nil, fmt.Errorf("none of its first %d rows is a header with a column named %q. Add one", headerWithin, wanted[0])
	}
	if best.filled() == 1 && len(separators) > 1 && len(best.cells) == 1 {
		// With one column, a spreadsheet quotes only its own separator, and the file does not say which that is.
		best.separator = '\x1f'
	}
	all, err := records(text, best.separator, -1)
	if err != nil {
		return Sheet{}, nil, err
	}
	return best.sheet(slices.DeleteFunc(all, func(r record) bool { return r.line <= best.line }))
}

// records reads that many, or with -1 all.
func records(text string, separator rune, most int) (all []record, _ error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	// Lazy quotes take 5" for inches. They would also let one that is never closed swallow the rows below, so that is looked for first.
	reader.LazyQuotes = true
	for start := int64(0); len(all) != most; start = reader.InputOffset() {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return all, err
		}
		line, _ := reader.FieldPos(0)
		if raw := strings.TrimSpace(text[start:reader.InputOffset()]); strings.Contains(raw, "\n") && !wellQuoted(raw, reader) {
			return all, fmt.Errorf("a quote on line %d is never closed. Close it, and double each quote inside a cell", line)
		}
		for i, cell := range cells {
			cells[i] = asWritten(strings.TrimSpace(cell))
		}
		if r := (record{cells, line}); r.filled() > 0 {
			all = append(all, r)
		}
	}
	return all, nil
}

func wellQuoted(raw string, like *csv.Reader) bool {
	strict := csv.NewReader(strings.NewReader(raw))
	strict.Comma, strict.TrimLeadingSpace = like.Comma, like.TrimLeadingSpace
	_, err := strict.Read()
	return err == nil
}

// asWritten undoes asText, so that a file which was saved here reads back the same.
func asWritten(cell string) string {
	if plain, marked := strings.CutPrefix(cell, "'"); marked && asText(plain) == cell {
		return plain
	}
	return cell
}

type header struct {
	record
	separator rune
	// matches is how many wanted columns it has.
	matches int
}

func (h header) beats(other header) bool {
	return cmp.Or(h.matches-other.matches, h.filled()-other.filled(), len(h.cells)-len(other.cells)) > 0
}

// headerIn is the first of the rows that do best. Where no column is wanted, only a lone cell is passed over, as a title.
func headerIn(top []record, wanted []string) (best header) {
	for _, r := range top {
		h := header{record: r}
		for _, name := range wanted {
			if slices.ContainsFunc(r.cells, func(cell string) bool { return Column([]string{cell}, name) == 0 }) {
				h.matches++
			}
		}
		if h.matches > best.matches || h.filled() > best.filled() && best.filled() < 2 && (len(wanted) == 0 || best.matches == 0) {
			best = h
		}
	}
	return best
}

func (h header) sheet(rows []record) (s Sheet, lines []int, _ error) {
	var places []int
	for i, name := range h.cells {
		switch {
		case name == "":
		case slices.Contains(s.Columns, name):
			return s, nil, fmt.Errorf("its header on line %d has %q twice. Rename one", h.line, name)
		case len(places) == maxColumns:
			return s, nil, fmt.Errorf("it has over %d columns. Remove some", maxColumns)
		default:
			s.Columns, places = append(s.Columns, name), append(places, i)
		}
	}
	for _, r := range rows {
		switch {
		case len(r.cells) > len(h.cells) && (record{cells: r.cells[len(h.cells):]}).filled() > 0:
			return s, nil, fmt.Errorf("line %d has more cells than the header on line %d. Put a cell that holds %q in double quotes", r.line, h.line, h.separator)
		case len(r.cells) == 1 && len(places) > 1:
			return s, nil, fmt.Errorf("line %d has one cell, and the header on line %d has %d. Remove it if it is a note, or else add its separators", r.line, h.line, len(places))
		case len(places) > 1 && slices.Equal(r.cells, h.cells):
			continue
		}
		row := make(Row, len(places))
		for i, place := range places {
			if row[i] = new(""); place < len(r.cells) {
				row[i] = &r.cells[place]
			}
		}
		s.Rows, lines = append(s.Rows, row), append(lines, r.line)
	}
	if n := len(rows); n > 1 && rows[n-1].isTotal() {
		return s, nil, fmt.Errorf("line %d looks like a total of the rows above. Remove it, or if it is an item, move it up or pass the list as JSON", rows[n-1].line)
	}
	return s, lines, nil
}

// totalRow is a label and figures, in cells that are joined by a line break.
var totalRow = regexp.MustCompile(`(?i)^\s*(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale?|totaal):? *\n\PL*\d\PL*$`)

func (r record) isTotal() bool { return totalRow.MatchString(strings.Join(r.cells, "\n")) }
