package charset

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestTextIsTheSameHoweverItIsSaved(t *testing.T) {
	for _, text := range []string{"", "a", "Zoë 😀\r\n日本", strings.Repeat("語😀", 5000)} {
		for saved, stored := range map[string]string{
			text: text, "\ufeff" + text: "\ufeff" + text, asUTF16(text, binary.LittleEndian): text, asUTF16(text, binary.BigEndian): text,
		} {
			if got, err := Decode([]byte(saved)); err != nil || string(got) != text {
				t.Errorf("Decode(%.20q) = %.20q, %v", saved, got, err)
			}
			if got, err := ForStorage([]byte(saved)); err != nil || string(got) != stored {
				t.Errorf("ForStorage(%.20q) = %.20q, %v", saved, got, err)
			}
			if got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved)))); err != nil || string(got) != text {
				t.Errorf("NewReader(%.20q) gives %.20q, %v", saved, got, err)
			}
		}
	}
	for _, saved := range []string{"a\ufffd", "\ufeffa\ufffd"} {
		if got, err := Decode([]byte(saved)); err != nil || string(got) != "a\ufffd" {
			t.Errorf("a U+FFFD that UTF-8 spells out gives %q, %v", got, err)
		}
	}
}

func TestWhatIsNotTextIsRefusedAtItsPlace(t *testing.T) {
	little := asUTF16("é\nab", binary.LittleEndian)
	for saved, place := range map[string]Error{
		"é\ncaf\xe9":                    {2, 4},
		"\ufeffa\xff":                   {1, 2},
		little + "c":                    {2, 3},
		little + "\x3d\xd8c\x00":        {2, 3},
		"a\x00b\x00":                    {1, 2},
		"\xff\xfe\x00\x00a\x00\x00\x00": {1, 1},
	} {
		_, err := Decode([]byte(saved))
		if got, ok := errors.AsType[*Error](err); !ok || *got != place {
			t.Errorf("%q gives %v, want %v", saved, err, place)
		}
	}
	if got, err := io.ReadAll(NewReader(strings.NewReader(little + "\x3d\xd8c\x00"))); err == nil || string(got) != "é\nab" {
		t.Errorf("a broken stream gives %q, %v", got, err)
	}
}

func TestHalfASurrogatePairIsFound(t *testing.T) {
	for json, found := range map[string]bool{
		`"\ud83d\ude00\uD83D\uDE00"`: false, `"\\ud83d \u00e9 \ufffd\n"`: false,
		`"\ud83d"`: true, `"\ude00\ud83d"`: true, `"\\\ud83dx"`: true, `"\ud83d\ude00\ude00"`: true,
	} {
		if got := HalfPair([]byte(json)); (got != nil) != found {
			t.Errorf("%s gives %v", json, got)
		}
	}
}
