package run

import (
	"context"
	"encoding/json"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/files"
)

// Files is the service that runs save to.
func (s *Service) Files() *files.Service { return s.parts.Files }

// KeepRows does what a worker does with the outputs of a scheduled run that has had the profile crm.
func (s *Service) KeepRows(ctx context.Context, who caller.Caller, id, outputs string) (_ Summary, err error) {
	r := record{Caller: who, RowsFile: "daily", Verdict: OK, Summary: Summary{Run: id, Profile: "crm", Rows: countRows([]byte(outputs))}}
	x := &execution{owner: &owner{Service: s, record: r}}
	x.Outputs, err = x.keep(ctx, json.RawMessage(outputs))
	x.keepRows(ctx)
	x.Status = x.Verdict
	return x.Summary, err
}
