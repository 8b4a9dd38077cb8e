package flow

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"selenium-flow/shared/text/yamltree"
)

// Where no text is wanted, unquoted scalars mean what they mean to PyYAML, with which many
// flows were written: yes is true, and 1e3, 089 and 0o17, which it leaves unquoted, are
// text. Only 010 differs, which is ten and not eight.
var (
	plainWords = map[string]string{
		"": "null", "~": "null", "null": "null", "Null": "null", "NULL": "null",
		"true": "true", "True": "true", "TRUE": "true", "false": "false", "False": "false", "FALSE": "false",
		"yes": "true", "Yes": "true", "YES": "true", "no": "false", "No": "false", "NO": "false",
		"on": "true", "On": "true", "ON": "true", "off": "false", "Off": "false", "OFF": "false",
	}
	plainInteger = regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$`)
	plainFloat   = regexp.MustCompile(`^([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?$`)
)

// maxDigits is the length past which a run of digits is text.
const maxDigits = 400

var literalKinds = map[string]kind{"!!null": null, "!!bool": boolean, "!!int": number, "!!float": number}

func (v *value) setScalar(n *yamltree.Node) error {
	v.kind, v.scalar = text, n.Text
	switch tag := n.Tag; {
	case n.Style == yamltree.Plain:
		v.written = n.Text
		v.kind, v.scalar = plain(n.Text)
	case n.Style == yamltree.Literal:
		v.kind = literalKinds[tag]
	case n.Style == yamltree.Quoted, tag == "!!str", tag == "!!timestamp", tag == "!!python/unicode":
	case tag == "!!float" && decimal.MatchString(n.Text) && json.Valid([]byte(n.Text)):
		v.kind = number
	case tag == "!!int", tag == "!!float", tag == "!!bool", tag == "!!null":
		v.kind, v.scalar = plain(n.Text)
	default:
		return refuse(v.Position, "a value starts with !, which YAML does not read as text. Put it in quotes.")
	}
	return nil
}

// makeText turns a number or a boolean into its text as written. So it does with Null
// and NULL, which are a surname and a code, and which no program writes for nothing.
func (v *value) makeText() {
	if v.is(number) || v.is(boolean) || v.is(null) && strings.HasPrefix(v.written, "N") {
		v.kind, v.scalar = text, cmp.Or(v.written, v.scalar)
	}
}

// exact reports whether any reader of JSON would write the scalar back as it was
// written, which is so for 42 and true, but not for 1.10, 0x1F, yes or twenty digits.
func (v *value) exact() bool {
	if v.kind != number {
		return v.written == "" || v.written == v.scalar
	}
	float, err := strconv.ParseFloat(v.scalar, 64)
	return err == nil && strconv.FormatFloat(float, 'f', -1, 64) == cmp.Or(v.written, v.scalar)
}

// plain gives an unquoted scalar's kind, and its JSON unless it is text.
func plain(written string) (kind, string) {
	switch word := plainWords[written]; {
	case word == "null":
		return null, word
	case word != "":
		return boolean, word
	case len(written) > maxDigits || !strings.ContainsAny(written[:1], "+-.0123456789"):
		return text, written
	}
	digits := strings.ReplaceAll(strings.TrimPrefix(written, "+"), "_", "")
	switch {
	case plainInteger.MatchString(written):
		parts := strings.Split(strings.TrimPrefix(digits, "-"), ":")
		base := 10
		if strings.ContainsAny(parts[0], "bx") {
			base = 0
		}
		whole, ok := new(big.Int).SetString(parts[0], base)
		if !ok {
			break
		}
		for _, part := range parts[1:] {
			sixtieths, _ := strconv.ParseInt(part, 10, 64)
			whole.Add(whole.Mul(whole, big.NewInt(60)), big.NewInt(sixtieths))
		}
		if digits[0] == '-' {
			whole.Neg(whole)
		}
		return number, whole.String()
	case !plainFloat.MatchString(written):
	case json.Valid([]byte(digits)):
		return number, digits
	default:
		if float, err := strconv.ParseFloat(digits, 64); err == nil {
			return number, strconv.FormatFloat(float, 'f', -1, 64)
		}
	}
	return text, written
}
