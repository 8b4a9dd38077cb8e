package store

import (
	"context"
	"time"
)

// RecordingUpload is the one video that an upload token lets a recorder upload.
type RecordingUpload struct {
	Workspace string `json:"workspace"`
	// File holds its name in the workspace's recordings.
	File File `json:"file"`
}

func recordingUploadItem(digest string) item { return key("reel#"+digest, "reel") }

// AddRecordingUpload stores it under the digest of its token, for as long as its name is held.
func (s *Store) AddRecordingUpload(ctx context.Context, digest string, r RecordingUpload) error {
	return s.write(ctx, recordingUploadItem(digest), change{set: attrs{"v": format, "expires": expiry(time.UnixMilli(r.File.Expires)), "reel": r}})
}

// RecordingUpload has no Workspace if there is none.
func (s *Store) RecordingUpload(ctx context.Context, digest string) (RecordingUpload, error) {
	record, err := unexpired[struct {
		Header
		RecordingUpload RecordingUpload `json:"reel"`
	}](ctx, s, recordingUploadItem(digest))
	return record.RecordingUpload, err
}

// RemoveRecordingUpload revokes a token.
func (s *Store) RemoveRecordingUpload(ctx context.Context, digest string) error {
	_, err := s.remove(ctx, recordingUploadItem(digest), always)
	return err
}
