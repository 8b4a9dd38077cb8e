package files

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"path"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/digest"
)

// tokenLasts covers the longest video, and the longest recording.wait after it.
const tokenLasts = topology.LongestVideo + 2*time.Hour

// ExpectRecording holds a name among the recordings. The token lets a recorder hand in
// that one video, and do nothing else.
func (s *Service) ExpectRecording(ctx context.Context, workspace string) (name, token string, err error) {
	now := time.Now()
	f := s.newFile(workspace, Ref{Recordings, now.UTC().Format("rec-20060102-1504") + ".mp4"}, rand.Text(), 0)
	f.Awaited, f.Expires, token = true, now.Add(tokenLasts).UnixMilli(), rand.Text()
	if f, err = s.claim(ctx, workspace, Recordings, f); err == nil {
		err = s.Store.AddRecordingUpload(ctx, digest.Hex(token), store.RecordingUpload{Workspace: workspace, File: f})
	}
	if err != nil {
		return "", "", err
	}
	return f.Name, token, nil
}

// RestrictRecording makes a browser's video need its profiles. It comes before the browser is signed in.
func (s *Service) RestrictRecording(ctx context.Context, who caller.Caller, b *store.Browser) error {
	profiles := profilesOf(who, b)
	if b.Recording == "" || len(profiles) == 0 {
		return nil
	}
	f, err := s.Store.File(ctx, Recordings.in(who.Workspace), b.Recording)
	if err == nil && f.Awaited {
		f.Profiles = profiles
		_, err = s.Store.ClaimFile(ctx, Recordings.in(who.Workspace), f, "")
	}
	return err
}

// Recording finds a video, which is nil until it has been handed in and after it has gone.
func (s *Service) Recording(ctx context.Context, who caller.Caller, name string) (*Entry, error) {
	f, err := s.Store.File(ctx, Recordings.in(who.Workspace), name)
	if err != nil || f.Object == "" || f.Awaited || !mayRead(who, f) {
		return nil, err
	}
	return new(s.stored(who, Recordings, f)), nil
}

type recorderRequest struct {
	Token string `json:"pass" required:"true" max:"64"`
	Size  int    `json:"size" required:"true" min:"1" max:"268435456"`
}

type recorderAnswer struct {
	URL string `json:"url,omitempty"`
}

// RecorderRoutes are how a recorder hands a video in: it asks where to PUT it, and then says that it has.
func (s *Service) RecorderRoutes() []registry.Row {
	route := func(path string, handle func(ctx context.Context, in recorderRequest, upload store.RecordingUpload, staged string) (recorderAnswer, error)) registry.Row {
		spec := registry.Spec{Name: "POST " + path, Public: true, Route: registry.Route{Method: http.MethodPost, Path: path}}
		return registry.Define(spec, func(ctx context.Context, _ registry.Call, in recorderRequest) (recorderAnswer, error) {
			upload, err := s.Store.RecordingUpload(ctx, digest.Hex(in.Token))
			if err != nil || upload.Workspace == "" {
				return recorderAnswer{}, cmp.Or[error](err, fault.New(fault.Unauthorized, "unauthorized"))
			}
			return handle(ctx, in, upload, stagingKey(upload))
		})
	}
	return []registry.Row{
		route(topology.RecorderUpload, func(ctx context.Context, in recorderRequest, _ store.RecordingUpload, staged string) (out recorderAnswer, err error) {
			out.URL, err = s.Objects.WriteURL(ctx, staged, int64(in.Size), uploadStartsWithin)
			return out, err
		}),
		route(topology.RecorderDone, s.storeRecording),
	}
}

// stagingKey is not the file's own, which a second PUT could otherwise change.
func stagingKey(upload store.RecordingUpload) string {
	return path.Join(topology.UploadsFolder, upload.Workspace, idOf(upload.File.Object))
}

func (s *Service) storeRecording(ctx context.Context, in recorderRequest, upload store.RecordingUpload, staged string) (_ recorderAnswer, err error) {
	f := upload.File
	if f.Size, err = s.Objects.Size(ctx, staged); errors.Is(err, objects.ErrMissing) {
		err = fault.New(fault.Invalid, "The video has not arrived. PUT it to the url first.")
	}
	if err == nil {
		err = s.Objects.Copy(ctx, staged, f.Object)
	}
	var held store.File
	if err == nil {
		held, err = s.Store.File(ctx, Recordings.in(upload.Workspace), f.Name)
	}
	if now := time.Now(); err == nil {
		f.Profiles = held.Profiles
		f.Awaited, f.Created, f.Expires = false, now.UnixMilli(), now.Add(s.Retention).UnixMilli()
		_, err = s.Store.ClaimFile(ctx, Recordings.in(upload.Workspace), f, "")
	}
	if err == nil {
		fault.Note(ctx, "could not revoke an upload token", s.Store.RemoveRecordingUpload(ctx, digest.Hex(in.Token)))
		fault.Note(ctx, "could not delete a finished upload", s.Objects.Delete(ctx, staged))
	}
	return recorderAnswer{}, err
}
