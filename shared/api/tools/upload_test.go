package tools

import (
	"strings"
	"testing"
)

func TestUploadNames(t *testing.T) {
	for _, c := range []struct {
		filename, mime string
		text           bool
		// want is empty for a name that is refused.
		want string
	}{
		{"", "", true, "upload.txt"},
		{"", "", false, "upload"},
		{"data", "Text/CSV; charset=utf-8", true, "data.csv"},
		{"photo", "image/jpeg", false, "photo.jpg"},
		{"scan", "application/pdf", false, "scan.pdf"},
		{"notes", "not a type", true, "notes.txt"},
		{"résumé.doc", "image/png", false, "résumé.doc"},
		{strings.Repeat("a", 251), "", true, strings.Repeat("a", 251) + ".txt"},
		{strings.Repeat("é", 126), "", true, ""},
		{"a/b.txt", "", true, ""},
		{`a\b.txt`, "", true, ""},
		{"a\nb.txt", "", true, ""},
		{"..", "", true, ""},
	} {
		in := uploadArgs{Filename: c.filename, MIMEType: c.mime}
		if c.text {
			in.Text = new("")
		}
		if err := in.nameFile(); (err != nil) != (c.want == "") || err == nil && in.Filename != c.want {
			t.Errorf("%+v gave %q, %v", c, in.Filename, err)
		}
	}
}
