package chat

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/digest"
)

// The states of a repair, beside those of a draft.
const (
	Studying = "studying"
	// Unsolved is tried again at the next failure, as Rejected is.
	Unsolved = "unsolved"
	GivenUp  = "given_up"
	Reverted = "reverted"
)

const (
	// MaxRepairAttempts is for one revision of a flow.
	MaxRepairAttempts = 3
	maxDailyAttempts  = 20
	repairKeptFor     = 90 * 24 * time.Hour
	maxReason         = 4000
	listedRepairs     = 200
)

// Repair is the assistant's work on one revision of a flow whose scheduled run failed.
type Repair struct {
	stored
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	Flow      string `json:"flow"`
	Schedule  string `json:"schedule"`
	Status    string `json:"status"`
	Attempts  int    `json:"attempts"`
	// Failed is the run that the latest attempt was for, Error its error, and Run the attempt's own.
	Failed string `json:"failed_run"`
	Error  string `json:"error"`
	Run    string `json:"run,omitempty"`
	// Reason is the assistant's for its proposal, or for having none.
	Reason string `json:"reason"`
	// Base is the revision that failed, and Before its text. A listing has neither text.
	Base   string `json:"base"`
	Before string `json:"before,omitempty"`
	YAML   string `json:"yaml,omitempty"`
	// Revision covers what the operator saw, and Saved is the flow's once it is approved.
	Revision  string    `json:"revision"`
	Saved     string    `json:"saved,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
}

var repairID = regexp.MustCompile(`^[0-9a-f]{20}$`)

// Repair reads one.
func (s *Service) Repair(ctx context.Context, id string) (r Repair, err error) {
	if repairID.MatchString(id) {
		r, err = read[Repair](ctx, s, store.RepairKey(id))
	}
	if err == nil && !r.exists() {
		err = fault.New(fault.NotFound, "There is no such repair. It may have been dismissed.")
	}
	return r, err
}

// Repairs lists the latest of every workspace, those that await a decision first.
func (s *Service) Repairs(ctx context.Context) ([]Repair, error) {
	all, err := list[Repair](ctx, s, store.RepairKey(""))
	for i := range all {
		if err == nil && all[i].Status == Studying {
			all[i], err = s.settleRepair(ctx, all[i])
		}
		all[i].Before, all[i].YAML = "", ""
	}
	waits := func(r Repair) int {
		if r.Status == Proposed {
			return 0
		}
		return 1
	}
	slices.SortFunc(all, func(a, b Repair) int { return cmp.Or(waits(a)-waits(b), b.UpdatedAt.Compare(a.UpdatedAt)) })
	return all[:min(len(all), listedRepairs)], err
}

func (s *Service) saveRepair(ctx context.Context, r *Repair, status string) error {
	if r.Status = status; (status == Unsolved || status == Rejected) && r.Attempts >= MaxRepairAttempts {
		r.Status = GivenUp
	}
	r.UpdatedAt, r.Revision = now(), digest.Hex(r.Base + r.YAML)[:16]
	r.document.Expires = r.UpdatedAt.Add(repairKeptFor).Unix()
	return s.write(ctx, r)
}

// Broken is the flow in which a run failed, which may be one that it called. It is zero if the flow has changed since.
func (s *Service) Broken(ctx context.Context, workspace string, failed run.Report) (library.Flow, error) {
	f, err := s.Library.Get(ctx, workspace, failed.Flow)
	if errors.Is(err, library.ErrNoFlow) || err == nil && (f.Revision != failed.Revision || failed.Hint == nil) {
		return library.Flow{}, nil
	}
	if err == nil && failed.Hint.Arguments.Flow != f.Name {
		f = f.Called[failed.Hint.Arguments.Flow]
	}
	return f, err
}

// repairsOf starts the ids of a workspace's.
func repairsOf(workspace string) string { return digest.Hex(workspace)[:8] }

// enoughToday keeps a caller who saves one failing flow after another from spending tokens without end.
func (s *Service) enoughToday(ctx context.Context, workspace string) (bool, error) {
	all, err := list[Repair](ctx, s, store.RepairKey(repairsOf(workspace)))
	made := 0
	for _, r := range all {
		if time.Since(r.UpdatedAt) < 24*time.Hour {
			made += r.Attempts
		}
	}
	if made >= maxDailyAttempts {
		slog.WarnContext(ctx, "a failure gets no repair, since its workspace has had the day's attempts", "workspace", workspace)
	}
	return made >= maxDailyAttempts, err
}

// RepairOf reads the repair of a flow's revision, which may not exist yet.
func (s *Service) RepairOf(ctx context.Context, workspace string, f library.Flow) (Repair, error) {
	id := repairsOf(workspace) + digest.JSON([]string{workspace, f.Name, f.Revision})[:12]
	r, err := read[Repair](ctx, s, store.RepairKey(id))
	r.ID, r.Workspace, r.Flow, r.Base = id, workspace, f.Name, f.Revision
	return r, err
}

// StartRepair makes an attempt for a failed run, unless one is under way or awaits a person, or there have been enough. It is safe to repeat.
func (s *Service) StartRepair(ctx context.Context, failed run.Ref) error {
	evidence, err := s.Runs.Evidence(ctx, failed)
	if err != nil {
		return err
	}
	f, err := s.Broken(ctx, failed.Workspace, evidence.Report)
	if err != nil || f.Document == nil {
		return err
	}
	r, err := s.RepairOf(ctx, failed.Workspace, f)
	if err == nil && r.Status == Studying && r.Failed != failed.ID {
		r, err = s.settleRepair(ctx, r)
	}
	switch {
	case err != nil, r.Failed == failed.ID && r.Status != Studying:
		return err
	case r.Failed == failed.ID:
	case r.Status == Studying || r.Status == Proposed || r.Status == GivenUp:
		return nil
	case r.Attempts >= MaxRepairAttempts:
		return s.saveRepair(ctx, &r, GivenUp)
	default:
		if enough, err := s.enoughToday(ctx, failed.Workspace); enough || err != nil {
			return err
		}
		r.Attempts, r.Failed, r.Error, r.Schedule, r.Run = r.Attempts+1, failed.ID, evidence.Report.Error, evidence.Report.Schedule, ""
		if err := s.saveRepair(ctx, &r, Studying); err != nil {
			return err
		}
	}
	_, err = s.startAttempt(ctx, r)
	return err
}

// startAttempt gives the run of the latest attempt, which it starts the first time.
func (s *Service) startAttempt(ctx context.Context, r Repair) (run.Summary, error) {
	return s.Runs.StartTurn(ctx, run.TurnRequest{Workspace: r.Workspace, Title: "Repair of " + r.Flow, Trigger: run.ByRepair, Key: r.Failed, Studies: r.Failed, Repair: r.ID})
}

// SettleRepair takes the outcome of an attempt that has ended.
func (s *Service) SettleRepair(ctx context.Context, id string) error {
	r, err := s.Repair(ctx, id)
	if err == nil && r.Status == Studying {
		_, err = s.settleRepair(ctx, r)
	}
	return err
}

func (s *Service) settleRepair(ctx context.Context, r Repair) (Repair, error) {
	attempt, err := s.startAttempt(ctx, r)
	if r.Run = attempt.Run; err != nil || !attempt.Status.Final() {
		return r, err
	}
	status, reason := Unsolved, attempt.Error
	if attempt.Status == run.OK {
		c, err := s.Read(ctx, r.Workspace, attempt.Assistant.Chat)
		if err != nil {
			return r, err
		}
		d, noDraft := s.draft(ctx, c, r.Flow)
		last, err := s.lastEntry(ctx, c)
		if err = cmp.Or(noDraft, err); err != nil {
			return r, err
		}
		if reason = last.Text; d.Base == r.Base && d.YAML != d.Before {
			status, r.Before, r.YAML = Proposed, d.Before, d.YAML
		}
	}
	r.Reason = fault.Clip(reason, maxReason)
	if err := s.saveRepair(ctx, &r, status); !errors.Is(err, ErrChanged) {
		return r, err
	}
	return s.Repair(ctx, r.ID)
}

// DecideRepair approves or rejects a proposal, or reverts one that was approved, if it is still what the operator saw.
func (s *Service) DecideRepair(ctx context.Context, operator registry.Call, id, revision, status string) (Repair, error) {
	r, err := s.Repair(ctx, id)
	from := map[string]string{Approved: Proposed, Rejected: Proposed, Reverted: Approved}[status]
	switch {
	case err != nil, r.Status == status && r.Revision == revision:
		return r, err
	case r.Status != from || r.Revision != revision:
		return r, fault.New(fault.Conflict, "Nothing was done: that repair has changed since you read it. Look at it again.")
	case status == Approved:
		r.Saved, err = s.amend(ctx, operator, r, r.Base, r.YAML)
	case status == Reverted:
		_, err = s.amend(ctx, operator, r, r.Saved, r.Before)
	}
	if err != nil {
		return r, err
	}
	return r, s.saveRepair(ctx, &r, status)
}

// amend leaves a flow its writers' rights. A shared one stays as it is, and the workspace gets a copy.
func (s *Service) amend(ctx context.Context, operator registry.Call, r Repair, revision, yaml string) (saved string, _ error) {
	f, err := s.Library.Get(ctx, r.Workspace, r.Flow)
	request := library.Request{Who: operator.Caller.Principal.Name(), Revision: revision}
	switch {
	case err != nil:
	case f.Shared():
		f, _, err = s.Library.Save(ctx, r.Workspace, library.Draft{Name: r.Flow, YAML: []byte(yaml), Request: request}, s.StepRules())
	default:
		f, err = s.Library.Amend(ctx, f, []byte(yaml), request, s.StepRules())
	}
	s.Audit.Record(ctx, operator.Caller, unlessFailed("flow.save", err), named(r.Workspace, r.Flow), nil)
	return f.Revision, err
}

// DismissRepair forgets one, so that the next failure has all of its attempts again.
func (s *Service) DismissRepair(ctx context.Context, id string) error {
	r, err := s.Repair(ctx, id)
	if err != nil {
		return err
	}
	if r.Status == Studying {
		return fault.New(fault.Conflict, "The assistant is still studying that failure. Wait for it, or cancel its run.")
	}
	return s.Store.RemoveDocument(ctx, store.RepairKey(id))
}
