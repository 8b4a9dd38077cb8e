// Package files keeps a workspace's files: each an immutable object, and an item
// that claims its name. Downloads stay on the Grid until they are kept.
package files

import (
	"context"
	"net/url"
	"regexp"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// MaxSize is the limit on one file, in bytes.
const MaxSize = 256 << 20

// Parts are what a Service uses.
type Parts struct {
	Store    Store
	Objects  *objects.Bucket
	Grid     *grid.Grid
	Browsers Browsers
	Links    Links
	// Retention is how long a file lasts outside Files.
	Retention time.Duration
}

// Store is the part of the table that names files, and tracks those on their way in.
type Store interface {
	objects.OrphanStore
	File(ctx context.Context, folder store.Folder, name string) (store.File, error)
	AllFiles(ctx context.Context, folder store.Folder, limit int) (files []store.File, more bool, err error)
	EveryFile(ctx context.Context, folder store.Folder) ([]store.File, error)
	FilesBefore(ctx context.Context, folder store.Folder, before string, limit int) (files []store.File, more bool, err error)
	ClaimFile(ctx context.Context, folder store.Folder, f store.File, replaces string) (bool, error)
	ReplaceFile(ctx context.Context, folder store.Folder, f, holder store.File) (bool, error)
	DropFile(ctx context.Context, folder store.Folder, f store.File) error
	NextNumber(ctx context.Context, folder store.Folder, name string, expires time.Time) (int, error)
	KeptCopies(ctx context.Context, workspace, group string) ([]store.KeptCopy, error)
	AddKeptCopy(ctx context.Context, workspace, group string, c store.KeptCopy, expires time.Time) error

	PendingFile(ctx context.Context, workspace, id string) (a store.PendingFile, err error)
	PendingFiles(ctx context.Context, workspace string) ([]store.PendingFile, error)
	AllPendingFiles(ctx context.Context) ([]store.PendingFile, error)
	AddPendingFile(ctx context.Context, a store.PendingFile) (store.PendingFile, error)
	RetargetPendingFile(ctx context.Context, a store.PendingFile, name string) (now store.PendingFile, err error)
	RemovePendingFile(ctx context.Context, a store.PendingFile) error
	RecordingUpload(ctx context.Context, digest string) (store.RecordingUpload, error)
	AddRecordingUpload(ctx context.Context, digest string, r store.RecordingUpload) error
	RemoveRecordingUpload(ctx context.Context, digest string) error

	Key(ctx context.Context, name string) (store.Key, error)
	NoteUploadIn(ctx context.Context, workspace string, k store.KeyRef, expires time.Time) error
	UploadWorkspaces(ctx context.Context, k store.KeyRef) (workspaces []string, err error)
	Session(ctx context.Context, k store.SessionKey) (store.Session, error)
	KeepWorkspace(ctx context.Context, workspace string) error
}

// Browsers finds a caller's browser, which is nil if it has none. It also readies
// the call's scrub.
type Browsers interface {
	LiveBrowser(context.Context, registry.Call) (*store.Browser, error)
}

// Service is safe for concurrent use.
type Service struct {
	Parts
	large largeFolders
}

// New sends no request.
func New(parts Parts) *Service { return &Service{Parts: parts} }

// Folder is a kind of file.
type Folder struct {
	// Name is the folder's in a listing, and URI is where it is listed.
	Name, URI string
	// objects starts its objects' keys, and links its links' paths.
	objects, links string
	run            string
}

// The folders of a workspace, and of its browser.
var (
	Kept        = Folder{Name: "files", URI: "workspace://files", objects: topology.KeptFolder, links: topology.KeptLinks}
	Screenshots = Folder{Name: "screenshots", URI: "workspace://files/screenshots", objects: topology.ScreenshotsFolder, links: topology.ScreenshotLinks}
	Recordings  = Folder{Name: "recordings", URI: "workspace://files/recordings", objects: topology.RecordingsFolder, links: topology.RecordingLinks}
	Downloads   = Folder{Name: "downloads", URI: "session://downloads", links: topology.DownloadLinks}
)

// OfRun is the folder of the files that are kept with a run.
func OfRun(id string) Folder {
	return Folder{Name: "run:" + id, URI: "run://runs/" + id + "/files", objects: topology.RunsFolder, links: topology.RunLinks, run: id}
}

func (f Folder) in(workspace string) store.Folder {
	return store.Folder{Workspace: workspace, Name: f.Name}
}

// Ref names a file of some workspace.
type Ref struct {
	Folder
	File string
}

// URI is the one spelling in which results give it.
func (r Ref) URI() string { return r.Folder.URI + "/" + url.PathEscape(r.File) }

var fileURI = regexp.MustCompile(`(?s)^(?:workspace://files/(?:(screenshots|recordings|downloads)/)?|session://(downloads)/|run://runs/([0-9a-z]{19})/files/)([^/]+)$`)

// ParseURI takes a file's URI, with its name escaped or not.
func ParseURI(uri string) (Ref, error) {
	if err := caller.CheckScheme(uri); err != nil {
		return Ref{}, err
	}
	parts := fileURI.FindStringSubmatch(uri)
	if parts == nil || parts[1]+parts[2]+parts[3] == "" && reserved(parts[4]) {
		return Ref{}, fault.New(fault.Invalid,
			"That is not a file's URI. Use workspace://files/<name>, workspace://files/screenshots/<name>, workspace://files/recordings/<name> or session://downloads/<name>, as the listings give them.")
	}
	ref := Ref{Folder: Kept, File: parts[4]}
	if name, err := url.PathUnescape(ref.File); err == nil {
		ref.File = name
	}
	if parts[3] != "" {
		ref.Folder = OfRun(parts[3])
	} else if folder, found := Named(parts[1] + parts[2]); found {
		ref.Folder = folder
	}
	return ref, names.File(ref.File)
}

var inSession = regexp.MustCompile(`(?s)^session://([^/]+)/(downloads/[^/]+)$`)

// SplitURI takes the session's name out of the URI of a named session's download. Any
// other URI comes back as it is, with no name.
func SplitURI(uri string) (session, rest string) {
	if parts := inSession.FindStringSubmatch(uri); parts != nil && caller.CheckScheme(uri) == nil {
		return parts[1], "session://" + parts[2]
	}
	return "", uri
}

// Named finds one of the four folders.
func Named(name string) (Folder, bool) {
	for _, folder := range []Folder{Kept, Screenshots, Recordings, Downloads} {
		if folder.Name == name {
			return folder, true
		}
	}
	return Folder{}, false
}

// reserved reports whether a kept file of that name would have a folder's URI.
func reserved(name string) bool {
	folder, found := Named(name)
	return found && folder != Kept
}

func errMissing(folder Folder) error {
	listing := folder.URI
	if folder.run != "" {
		listing = "The run's report"
	}
	return fault.New(fault.NotFound, "There is no such file; it may have been kept, or have expired. %s lists those that there are.", fault.Own(listing))
}
