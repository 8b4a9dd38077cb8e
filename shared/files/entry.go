package files

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
)

// Entry describes a file. A name that a page chose has been scrubbed before it gets here.
type Entry struct {
	Name        string `json:"name" scrub:"-"`
	URI         string `json:"uri" scrub:"-"`
	Size        int64  `json:"size"`
	Created     int64  `json:"created" doc:"Epoch milliseconds."`
	ContentType string `json:"content_type" scrub:"-"`
	Image       bool   `json:"image"`
	URL         string `json:"url" scrub:"-" doc:"A link that needs no token, and works for link_ttl seconds."`
	KeepWith    string `json:"keep_with,omitempty" scrub:"-" doc:"The call that keeps it for good."`
	Kept        bool   `json:"kept,omitempty"`
	KeptAs      string `json:"kept_as,omitempty" scrub:"-" doc:"A download's copy in Files."`
}

// entry takes the link's Within and File.
func (s *Service) entry(who caller.Caller, ref Ref, link Target, size, created int64) Entry {
	link.Kind, link.Workspace, link.Name = ref.links, who.Workspace, ref.File
	e := Entry{
		Name: ref.File, URI: ref.URI(), Size: size, Created: created, ContentType: TypeOf(ref.File),
		URL: s.Links.to(who, link),
	}
	e.Image = strings.HasPrefix(e.ContentType, "image/")
	if ref.Folder == Downloads {
		e.URI = who.URI(e.URI)
	}
	if ref.Folder != Kept {
		e.KeepWith = `keep_file("` + e.URI + `")`
	}
	return e
}

func (s *Service) stored(who caller.Caller, folder Folder, f store.File) Entry {
	return s.entry(who, Ref{folder, f.Name}, Target{Within: folder.run, File: idOf(f.Object)}, f.Size, f.Created)
}

// Relink gives a stored file's entry a new link to the same bytes.
func (s *Service) Relink(who caller.Caller, e Entry) Entry {
	ref, err := ParseURI(e.URI)
	if err != nil || ref.Folder == Downloads {
		return e
	}
	link := Target{Within: ref.run}
	if old, err := url.Parse(e.URL); err == nil {
		link.File = old.Query().Get(fileParameter)
	}
	return s.entry(who, ref, link, e.Size, e.Created)
}

// types is ours alone, so that a function on Lambda's bare system and one on a
// developer's machine give the same.
var types = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".avif": "image/avif", ".bmp": "image/bmp", ".ico": "image/x-icon", ".tif": "image/tiff", ".tiff": "image/tiff", ".svg": "image/svg+xml",
	".mp4": "video/mp4", ".webm": "video/webm", ".mov": "video/quicktime", ".mp3": "audio/mpeg", ".wav": "audio/wav", ".ogg": "audio/ogg",
	".txt": "text/plain", ".log": "text/plain", ".csv": "text/csv", ".tsv": "text/tab-separated-values", ".md": "text/markdown",
	".html": "text/html", ".htm": "text/html", ".css": "text/css", ".js": "text/javascript", ".ics": "text/calendar",
	".json": "application/json", ".xml": "application/xml", ".xhtml": "application/xhtml+xml", ".yaml": "application/yaml", ".yml": "application/yaml",
	".pdf": "application/pdf", ".zip": "application/zip", ".gz": "application/gzip", ".tar": "application/x-tar",
	".doc": "application/msword", ".xls": "application/vnd.ms-excel",
	".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}

// TypeOf goes by the extension.
func TypeOf(name string) string {
	return cmp.Or(types[strings.ToLower(path.Ext(name))], "application/octet-stream")
}

// IsText reports whether files of that type are text.
func IsText(contentType string) bool {
	return strings.HasPrefix(contentType, "text/") || slices.ContainsFunc([]string{"/json", "/xml", "+xml", "/yaml"}, func(end string) bool {
		return strings.HasSuffix(contentType, end)
	})
}
