package charset_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"selenium-flow/shared/text/charset"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\ufeffé😀", "\xff\xfea\x00\x3d\xd8", "\xfe\xff\x00a", "a\n\xe9", `"\ud83d\ude00 \\ud83d \ud83d"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := charset.Decode(data)
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			t.Fatalf("got %q", text)
		}
		if plain := utf8.Valid(data) && bytes.IndexByte(data, 0) < 0; plain && (err != nil || !bytes.Equal(text, bytes.TrimPrefix(data, []byte("\ufeff")))) {
			t.Errorf("UTF-8 became %q: %v", text, err)
		}
		if bytes.ContainsRune(text, utf8.RuneError) {
			return
		}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text)
			if again, err := charset.Decode(wide); err != nil || !bytes.Equal(again, text) {
				t.Errorf("%q came back from UTF-16 as %q: %v", text, again, err)
			}
		}
		var read string
		if json.Unmarshal(text, &read) == nil && !strings.Contains(strings.ToLower(string(text)), "fffd") &&
			strings.ContainsRune(read, utf8.RuneError) != (charset.HalfPair(text) != nil) {
			t.Errorf("%s reads as %q, and its half pair is at %v", text, read, charset.HalfPair(text))
		}
	})
}
