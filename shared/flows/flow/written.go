package flow

import (
	"slices"

	"selenium-flow/shared/api/registry"
)

// asWritten gives the step with each scalar that its tool wants as text being the text
// as written: 02134, 12:30 and NO are not 1116, 750 and false.
func (s Step) asWritten(tools *registry.Registry) Step {
	row, known := tools.Row(s.Tool)
	s.condition = new(textReader{nulls: true}).read(s.condition, conditionOf(tools))
	if !known {
		return s
	}
	// Programs write null for what they leave out, so it is a word only where the step cannot do without it.
	var r textReader
	args := r.read(s.args, row.Arguments())
	if r.metNull && row.Check(args.arguments(), gaps) != nil {
		args = new(textReader{nulls: true}).read(s.args, row.Arguments())
	}
	s.args = args
	return s
}

// textReader copies arguments, with text where they take it.
type textReader struct {
	// nulls makes text of a null or ~ that nothing beside it stands in for, and metNull says that there is one.
	nulls, metNull bool
}

func (r *textReader) read(v *value, takes registry.Argument) *value {
	if v == nil {
		return nil
	}
	out := *v
	out.items, out.members = slices.Clone(v.items), slices.Clone(v.members)
	for i, item := range v.items {
		out.items[i] = r.read(item, takes.Item())
	}
	hasContent := slices.ContainsFunc(v.members, func(m member) bool {
		return m.value.given() && (m.name == "secret" || takes.Member(m.name).KeepsEmpty)
	})
	for i, m := range v.members {
		if m.name == "secret" {
			continue
		}
		member := takes.Member(m.name)
		read := r.read(m.value, member)
		if needed := member.KeepsEmpty && !hasContent || len(v.members) == 1; needed && member.Text && member.Language == "" && read.kind == null && read.written != "" {
			if r.metNull = true; r.nulls {
				read.kind, read.scalar = text, read.written
			}
		}
		out.members[i].value = read
	}
	if takes.Text && (!takes.Scalar || !v.exact()) {
		out.makeText()
	}
	return &out
}

// stepsAsWritten is the list of steps, such that it means the same as JSON.
func (d *Document) stepsAsWritten(tools *registry.Registry) *value {
	steps := &value{kind: list, items: slices.Clone(d.root.get("steps").items)}
	for i, step := range d.Steps {
		step = step.asWritten(tools)
		root := *step.root
		root.members = slices.Clone(root.members)
		for j, m := range root.members {
			if m.name == "args" && step.args != nil {
				root.members[j].value = step.args
			} else if m.name == "if" && step.condition != nil {
				root.members[j].value = step.condition
			}
		}
		steps.items[i] = &root
	}
	return steps
}
