package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"path"
	"slices"
	"strings"
	"unicode"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
)

type uploadArgs struct {
	onElement
	Text     *string `json:"text" doc:"The file's content as text."`
	Content  *string `json:"content" doc:"The file's content as base64."`
	File     *string `json:"file" max:"4096" language:"url" doc:"The uri of a kept file, a screenshot or a download."`
	Filename string  `json:"filename" doc:"The name that the page sees."`
	MIMEType string  `json:"mime_type" doc:"Only supplies an extension that filename lacks."`
	onPage
	file   []byte
	stored files.Ref
	// storedIn is the session whose download that is, if its URI names one.
	storedIn string
}

func (a *uploadArgs) Validate() error {
	return all(a.requireSelector(), a.readFile(), a.nameFile(), a.onPage.Validate())
}

func (a *uploadArgs) readFile() (err error) {
	given := slices.DeleteFunc([]*string{a.Text, a.Content, a.File}, func(source *string) bool { return source == nil })
	if len(given) != 1 {
		return errors.New("give exactly one of text, content and file")
	}
	if a.File != nil {
		var uri string
		a.storedIn, uri = files.SplitURI(*a.File)
		a.stored, err = files.ParseURI(uri)
		return err
	}
	if a.Text != nil {
		a.file = []byte(*a.Text)
		return nil
	}
	a.file, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimSpace(*a.Content), "=\r\n"))
	return unless(err == nil, "content must be standard base64, with no data: prefix; for plain text use text")
}

// maxFilename is in bytes, which is how the node's file system counts.
const maxFilename = 255

func (a *uploadArgs) nameFile() error {
	name := cmp.Or(a.Filename, shortened(a.stored.File), "upload")
	if path.Ext(name) == "" {
		name += a.extension()
	}
	a.Filename = name
	plain := !strings.HasPrefix(name, ".") && !strings.ContainsFunc(name, func(r rune) bool { return r == '/' || r == '\\' || unicode.IsControl(r) })
	return unless(plain && len(name) <= maxFilename,
		"filename must be a name and not a path: at most 255 bytes, with no slash, backslash, control character or leading dot")
}

// shortened fits a stored file's name, which is counted in characters, to the node.
func shortened(name string) string {
	if len(name) <= maxFilename {
		return name
	}
	extension := fault.Clip(path.Ext(name), 32)
	return fault.Clip(name, maxFilename-len(extension)-len("…")) + extension
}

// extensions has the usual one for the types that have several, or that a
// function's bare system does not know.
var extensions = map[string]string{
	"text/plain": ".txt", "text/csv": ".csv", "text/html": ".html", "text/markdown": ".md", "text/xml": ".xml",
	"application/xml": ".xml", "application/yaml": ".yaml", "application/zip": ".zip", "application/octet-stream": ".bin",
	"image/jpeg": ".jpg", "audio/mpeg": ".mp3", "video/mp4": ".mp4",
}

func (a *uploadArgs) extension() string {
	kind, _, _ := mime.ParseMediaType(a.MIMEType)
	known, _ := mime.ExtensionsByType(kind)
	switch {
	case extensions[kind] != "":
		return extensions[kind]
	case len(known) > 0:
		return known[0]
	case a.Text != nil:
		return ".txt"
	}
	return ""
}

type uploadResult struct {
	Filename string `json:"filename" scrub:"-"`
	Bytes    int    `json:"bytes"`
	outcome
}

func uploadFile(s *session.Service, f *files.Service) registry.Row {
	return registry.Define(registry.Spec{
		Name:        "upload_file",
		Title:       "Attach a file",
		Description: "Give a file input, even a hidden one, a stored file, or one of up to 3 MiB made from text or base64 content.",
		Route:       post("upload"),
		Step:        true,
		Needs:       []string{"selector"},
		Upload:      "content",
	}, func(ctx context.Context, call registry.Call, in uploadArgs) (out uploadResult, err error) {
		file := browser.File{Name: in.Filename, Type: files.TypeOf(in.Filename), Size: int64(len(in.file))}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(in.file)), nil }
		if in.File != nil {
			// Found first, so that a wrong URI costs no navigation.
			if err := call.Caller.Named(); err != nil {
				return out, err
			}
			finding, cancel := storeTime(ctx, call)
			defer cancel()
			var entry files.Entry
			source, err := inSession(call, in.storedIn)
			if err == nil {
				entry, open, err = f.Open(finding, source, in.stored)
			}
			if err != nil {
				return out, err
			}
			file.Size = entry.Size
		}
		out.Filename, out.Bytes = file.Name, int(file.Size)
		out.Outcome, err = s.Do(ctx, call, in.page(), func(ctx context.Context, r *session.Running) error {
			content, err := open()
			if err != nil {
				return err
			}
			defer func() { _ = content.Close() }()
			file.Content = content
			return r.Browser().Upload(ctx, *in.target(), file)
		})
		return out, err
	})
}
