package schedule

import (
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/text/digest"
)

// revision changes with what an editor sees, and with the owner. The item's own
// revision would not do, since a run that saves its site data changes that too.
func (d Definition) revision(plan store.Plan) string {
	encoded, _ := registry.Encode([]any{d, plan.Rights().ID}) // It was read from JSON.
	return digest.Hex(encoded)[:16]
}

// expect refuses a schedule that is not at the revision which a caller read, if it named
// one. A pause since then is no conflict for a change that cannot undo it.
func expect(revision string, record store.Schedule, keepsPause bool) error {
	d, _ := definitionOf(record.Plan)
	toggled := d.Definition
	toggled.Enabled = !toggled.Enabled
	switch {
	case revision == "", revision == library.NoRevision && !record.Exists():
		return nil
	case revision == library.NoRevision:
		return fault.New(fault.Conflict, "Nothing was saved: %s has a schedule of that name. Choose another, or edit that one.", record.Workspace)
	case !record.Exists():
		return fault.New(fault.Conflict, "Nothing was saved: the schedule %s was deleted since you read it. Save without a revision to create it again.", record.Name)
	case revision == d.revision(record.Plan), keepsPause && revision == toggled.revision(record.Plan):
		return nil
	}
	return fault.New(fault.Conflict, "Nothing was done: the schedule %s was changed since you read it. Read it again, and repeat this with its new revision.", record.Name)
}
