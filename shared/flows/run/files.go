package run

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/wait"
)

const (
	// evidenceWithin is how long a failed step's page gets to show itself.
	evidenceWithin = 10 * time.Second
	// downloadsFinishWithin is how long a run that went well waits for its last downloads.
	downloadsFinishWithin = time.Minute
)

// gatherEvidence keeps what the page shows of a step that has ended the run.
func (x *execution) gatherEvidence(ctx context.Context, entry *Entry) {
	call := x.parts.Shield(x.call(time.Now().Add(min(evidenceWithin, time.Until(x.by)))))
	evidence := x.turn.Evidence(ctx, call, x.StartedAt)
	entry.PageErrors, entry.ScreenshotOmitted = evidence.Errors, evidence.NoPicture
	if x.Repairs && x.Verdict == Failed {
		var err error
		x.FailedPage, err = x.keep(ctx, x.turn.Controls(ctx, call))
		logFailure(ctx, x.record, "could not keep a failed step's page", err)
	}
	if evidence.Picture == nil {
		return
	}
	ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
	defer cancel()
	name := fmt.Sprintf("step-%d-failed.png", entry.N)
	if entry.In != nil {
		name = fmt.Sprintf("step-%d-failed-%d.png", entry.N, x.StepsRun+1)
	}
	if saved, err := x.parts.Files.Save(ctx, call.Caller, files.Ref{Folder: files.OfRun(x.Run), File: name}, evidence.Picture); err != nil {
		entry.ScreenshotOmitted = fault.From(err).Text
	} else {
		entry.Screenshot, x.HasFiles = &saved, true
	}
}

// keepDownloads comes before the run's own browser ends.
func (x *execution) keepDownloads(ctx context.Context) {
	if x.Reservation == nil || x.DownloadsKept {
		return
	}
	// The run must still be left in good order.
	deadline := x.by
	if x.inWorker {
		deadline, _ = ctx.Deadline()
		deadline = deadline.Add(-min(cleanUpWithin, time.Until(deadline)/2))
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var patience time.Duration
	if x.Verdict == OK {
		patience = min(downloadsFinishWithin, time.Until(deadline)/2)
	}
	omitted, lost := x.parts.Files.KeepDownloads(ctx, x.parts.Shield(x.call(deadline)), patience)
	x.FilesOmitted, x.HasFiles, x.DownloadsKept = omitted, true, true
	if lost && x.AwaitedDownload && x.Verdict == OK {
		x.Verdict, x.Error = Failed, "Every step worked, but a download was not kept: files_omitted says why."
	}
}

var evidenceName = regexp.MustCompile(`^step-\d+-failed(-\d+)?\.png$`)

// keepFiles copies the run's files to Files, where they outlast it. That is safe to repeat, since the same bytes are kept once.
// A run that fails keeps what it got too, as its resume will not get that again.
func (x *execution) keepFiles(ctx context.Context) {
	if !x.KeepsFiles || !x.HasFiles {
		return
	}
	deadline, _ := ctx.Deadline()
	if !x.inWorker {
		deadline = x.by
	}
	call := x.parts.Shield(x.call(deadline.Add(-min(cleanUpWithin, time.Until(deadline)/2))))
	ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
	defer cancel()
	var err error
	_, _ = wait.Until(ctx, cleanUpWithin/2, func() (bool, error) {
		err = x.copyFiles(ctx, call)
		return !fault.Is(err, fault.Unavailable), nil
	})
	if err == nil {
		return
	}
	x.FilesOmitted = append(x.FilesOmitted, "The files were not all put in Files. This report has them. "+errorText(err))
	if x.Verdict == OK {
		x.Verdict, x.Error = Failed, "Every step worked, but the files were not kept: files_omitted says why."
	}
}

func (x *execution) copyFiles(ctx context.Context, call registry.Call) error {
	for after := ""; ; {
		page, err := x.parts.Files.List(ctx, x.Caller, files.OfRun(x.Run), after)
		for _, file := range page.Files {
			if err == nil && !evidenceName.MatchString(file.Name) {
				_, err = x.parts.Files.Keep(ctx, call, files.Ref{Folder: files.OfRun(x.Run), File: file.Name})
			}
		}
		if after = page.Next; after == "" || err != nil {
			return err
		}
	}
}

// relinkFile gives a step's file, in its result too, the link that this reader may have. The
// stored one ends with the run's key and not the reader's, and a download is its session's alone.
func (s *Service) relinkFile(who caller.Caller, r record, entry *Entry) {
	stored, file := entry.File.URL, s.parts.Files.Relink(who, *entry.File)
	if p := who.Principal; strings.HasPrefix(file.URI, "session://") && !who.Operator && !p.Owns(nil) && !p.Owns(r.Caller.Principal) {
		file.URL = ""
	}
	entry.File = &file
	if entry.Result != nil && stored != "" {
		// A link holds nothing that JSON must escape, but an encoder may escape its ampersands.
		entry.Result = []byte(strings.NewReplacer(stored, file.URL, strings.ReplaceAll(stored, "&", `\u0026`), file.URL).Replace(string(entry.Result)))
	}
}

// link gives a report its files, and links that are new.
func (s *Service) link(ctx context.Context, who caller.Caller, r record, report *Report) error {
	if r.Reservation != nil && r.Reservation.Recording != "" {
		video, err := s.parts.Files.Recording(ctx, who, r.Reservation.Recording)
		if err != nil {
			return err
		}
		report.Recording = &Recording{files.Ref{Folder: files.Recordings, File: r.Reservation.Recording}.URI(), video}
	}
	if r.HasFiles {
		listing, err := s.parts.Files.List(ctx, who, files.OfRun(r.Run), "")
		if err != nil {
			return err
		}
		report.Files = listing.Files
	}
	for i := range report.Steps {
		entry := &report.Steps[i]
		if shot := entry.Screenshot; shot != nil {
			entry.Screenshot = new(s.parts.Files.Relink(who, *shot))
			report.Files = slices.DeleteFunc(report.Files, func(e files.Entry) bool { return e.URI == shot.URI })
		}
		if entry.File == nil {
			continue
		}
		s.relinkFile(who, r, entry)
		// A download of the run's own browser is now among the run's files.
		kept := slices.IndexFunc(report.Files, func(e files.Entry) bool { return e.Name == entry.File.Name })
		if kept >= 0 && strings.HasPrefix(entry.File.URI, files.Downloads.URI) {
			entry.File = new(report.Files[kept])
		}
	}
	return nil
}
