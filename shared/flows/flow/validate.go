package flow

import (
	"bytes"
	"errors"
	"fmt"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	// Unlike the package that describes the tools, it checks formats, and compares decimals exactly.
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	errorkind "github.com/santhosh-tekuri/jsonschema/v6/kind"

	"selenium-flow/shared/fault"
)

// violation is a rule of the schema that a value breaks. Its text quotes the rule, and never the value.
type violation struct {
	// name is the parameter whose own schema has the rule, if one does.
	name string
	text string
}

// validate checks a mapping of values against the whole schema.
func (p Parameters) validate(values *value) ([]violation, error) {
	if p.rules == nil {
		return nil, nil
	}
	const address = "flow:///parameters"
	compiler := validator.NewCompiler()
	// The default loader reads files.
	compiler.UseLoader(validator.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(pattern string) (validator.Regexp, error) { return compilePattern(pattern) })
	compiler.AssertFormat()
	compiler.RegisterFormat(clockFormat("time", ""))
	compiler.RegisterFormat(clockFormat("date-time", time.DateOnly+"T"))
	compiler.RegisterFormat(&validator.Format{Name: "email", Validate: checkEmail})
	rules, err := validator.UnmarshalJSON(bytes.NewReader(p.rules.json()))
	if err != nil {
		return nil, err
	}
	if err := compiler.AddResource(address, rules); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(address)
	if err != nil {
		return nil, err
	}
	instance, err := validator.UnmarshalJSON(bytes.NewReader(values.json()))
	if err != nil {
		return nil, err
	}
	failure, failed := errors.AsType[*validator.ValidationError](schema.Validate(instance))
	if !failed {
		return nil, nil
	}
	violations := p.violations(failure)
	slices.SortFunc(violations, func(a, b violation) int { return strings.Compare(a.text, b.text) })
	return violations, nil
}

var emailDomain = regexp.MustCompile(`@([\pL\pM\pN.-]+|\[.+\])$`)

// checkEmail takes letters of any script, where the validator's own format takes only ASCII.
func checkEmail(v any) error {
	written, ok := v.(string)
	if !ok {
		return nil
	}
	address, err := mail.ParseAddress(written)
	if err != nil || address.String() != "<"+written+">" || !emailDomain.MatchString(written) {
		return errors.New("not an email address")
	}
	return nil
}

var zoneOffset = regexp.MustCompile(`(Z|[-+]\d\d:\d\d)$`)

// clockFormat takes a time as a page's fields do, which have no offset and need no seconds.
func clockFormat(name, date string) *validator.Format {
	return &validator.Format{Name: name, Validate: func(v any) error {
		written, ok := v.(string)
		if !ok {
			return nil
		}
		written = zoneOffset.ReplaceAllString(strings.ToUpper(written), "")
		_, err := time.Parse(date+time.TimeOnly, written)
		if err != nil {
			_, err = time.Parse(date+"15:04", written)
		}
		return err
	}}
}

func (p Parameters) violations(failure *validator.ValidationError) (all []violation) {
	keyword := failure.ErrorKind.KeywordPath()
	switch failure.ErrorKind.(type) {
	case *errorkind.Schema, *errorkind.Group, *errorkind.AllOf:
		for _, cause := range failure.Causes {
			if len(all) < maxProblems {
				all = append(all, p.violations(cause)...)
			}
		}
		return all
	case *errorkind.Not:
		keyword = []string{"not"}
	case *errorkind.Dependency:
		keyword = []string{"dependencies"}
	}
	_, pointer, _ := strings.Cut(failure.SchemaURL, "#")
	v, subject := violation{}, "the set of values"
	if at := failure.InstanceLocation; len(at) > 0 {
		if subject = quote(strings.Join(at, "/")); strings.HasPrefix(pointer, "/properties/") {
			v.name = at[0]
		}
	}
	v.text = subject + " is not allowed by the schema"
	if keyword != nil {
		rule := p.rules.at("#" + pointer).get(keyword[0])
		if keyword[0] == "type" && len(rule.elements()) == 1 {
			rule = rule.items[0]
		}
		v.text = fmt.Sprintf("%s does not meet the schema's %s: %s", subject, keyword[0], fault.Clip(string(rule.json()), 300))
	}
	return []violation{v}
}
