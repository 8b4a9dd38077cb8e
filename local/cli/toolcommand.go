package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"selenium-flow/local/cli/render"
	"selenium-flow/local/cli/toolflags"
	"selenium-flow/shared/api/registry"
)

// toolCommand is the command for one tool, or for a resource, whose row has a route and no name.
type toolCommand struct {
	layout
	row           registry.Row
	input, result *jsonschema.Schema
	// verb is the value that the command's name gives to the argument layout.verbs.
	verb string

	cmd   *cobra.Command
	flags *toolflags.Set

	asJSON       bool
	field, out   string
	secretFields []string
}

func (t *toolCommand) addTo(root *cobra.Command) {
	groupName, name, _ := strings.Cut(t.path, " ")
	if t.words == nil {
		t.words = t.input.Required
	}
	t.cmd = &cobra.Command{
		Use: name + t.wordsUsage(), Short: cmp.Or(t.short, t.row.Title), Long: t.row.Description, Aliases: slices.Clone(t.aliases),
		Args: cobra.ArbitraryArgs, ValidArgsFunction: t.completeWord, RunE: t.runE,
	}
	original := cmp.Or(strings.ReplaceAll(t.verb, "-", "_"), t.row.Name)
	for _, alias := range []string{toolflags.Kebab(original), original} {
		if alias != "" && alias != name && !t.cmd.HasAlias(alias) {
			t.cmd.Aliases = append(t.cmd.Aliases, alias)
		}
	}
	if t.verb == "" {
		t.cmd.Annotations = map[string]string{toolAnnotation: t.row.Name}
	}
	if t.examples == nil {
		t.examples = []string{t.wordsUsage()}
	}
	for _, example := range t.examples {
		t.cmd.Example += "\n  " + strings.TrimSpace("selenium-flow "+t.path+" "+strings.TrimSpace(example))
	}
	t.cmd.Example = t.cmd.Example[1:]
	t.cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return t.usageError(explainFlagError(t.cmd, err)) })

	group, _, _ := root.Find([]string{groupName}) // A layout names a group that exists.
	group.AddCommand(t.cmd)
	t.defineFlags()
}

func (t *toolCommand) defineFlags() {
	flags := t.cmd.Flags()
	flags.BoolVar(&t.asJSON, "json", false, "Print the whole result as JSON")
	flags.StringVar(&t.field, "field", "", "Print only the result's field of this `name`")
	_ = t.cmd.RegisterFlagCompletionFunc("field", cobra.FixedCompletions(t.result.PropertyOrder, cobra.ShellCompDirectiveNoFileComp))
	addSessionFlag(t.cmd)
	if t.makesFile() {
		flags.StringVarP(&t.out, "out", "o", "", "Save the file at this `path`, or in this folder under a free name; - is standard output")
	}
	if t.row.Name == "fill_form" {
		flags.StringArrayVar(&t.secretFields, "secret", nil, "Then type a secret, as `LABEL=NAME:KEY`. May be repeated.")
	}
	t.flags = toolflags.Define(t.cmd, t.input)
	if t.verb != "" {
		flags.Lookup(t.flags.Flag(t.verbs)).Hidden = true
	}
	if file := flags.Lookup("file"); file != nil {
		file.Usage = "A path on this machine, or a URI. " + file.Usage
	}
}

func (t *toolCommand) wordsUsage() (usage string) {
	for _, word := range t.words {
		text := strings.ToUpper(word)
		switch {
		case word == "fields":
			text = "LABEL=VALUE..."
		case word == "out", word == "file":
			text = "[PATH]"
		case t.row.Name == "tab" && word == "id":
			text = "[ID|URL]"
		case !slices.Contains(t.input.Required, word):
			text = "[" + text + "]"
		}
		usage += " " + text
	}
	return usage
}

func (t *toolCommand) runE(cmd *cobra.Command, words []string) error {
	err := t.run(words)
	if err == nil {
		return nil
	}
	code := exitCodeFor(err)
	if cmd.Context().Err() != nil {
		code, err = exitInterrupted, errors.New("interrupted; the server goes on with what it was sent, which browser close or run cancel stops")
	}
	if _, reported := errors.AsType[runOutcome](err); t.asJSON && !reported {
		fmt.Fprintln(cmd.OutOrStdout(), render.Object{{Name: "error", Value: registry.Text(err.Error())}}.JSON())
	}
	if code != exitUsage {
		err = fmt.Errorf("%w%s", err, commandsNamedIn(cmd, err.Error()))
	}
	return exitError{code, err}
}

func (t *toolCommand) run(words []string) error {
	ctx := t.cmd.Context()
	arguments, err := t.arguments(words)
	var local *localFile
	if err == nil {
		local, err = t.takeLocalFile(arguments)
	}
	if err == nil {
		err = t.check(arguments)
	}
	if err != nil {
		return t.usageError(err)
	}
	server, err := t.server()
	if err == nil && local != nil {
		err = local.store(t.cmd, server, arguments)
	}
	if err != nil {
		return err
	}
	result, err := t.call(ctx, server, arguments)
	if err != nil {
		return err
	}
	result, unsaved := t.saveFile(ctx, result)
	t.print(result)
	return cmp.Or(unsaved, t.runError(result, arguments))
}

func (t *toolCommand) server() (api, error) {
	target, err := findTarget(t.cmd, asCaller)
	server := api{Target: target}
	if err == nil {
		server.session, err = findSession(t.cmd)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return server, noAnswer{err}
	case err != nil:
		return server, exitError{exitUsage, err}
	}
	return server, nil
}

func (t *toolCommand) arguments(words []string) (registry.Arguments, error) {
	names := t.words
	switch {
	case t.verb != "":
		names, words = []string{t.verbs}, append([]string{t.verb}, words...)
	case t.row.Name == "fill_form":
		var err error
		if words, err = t.formFields(words); err != nil {
			return nil, err
		}
	case t.row.Name == "tab" && len(words) > 1 && !tabID.MatchString(words[1]):
		names = []string{"action", "url"}
	}
	for i, word := range words {
		if len(names) == 0 || i >= len(names) && !t.takesList(names[len(names)-1]) {
			return nil, fmt.Errorf("there is a word too many for %s: quote text that has spaces, and select an element with a flag such as --text or --css", t.cmd.Use)
		}
		name := names[min(i, len(names)-1)]
		if err := t.cmd.Flags().Set(cmp.Or(t.flags.Flag(name), name), word); err != nil {
			return nil, err
		}
	}
	arguments, err := t.flags.Arguments()
	if err == nil && t.row.Name == "print" && !arguments.Has("format") && htmlPath.MatchString(t.out) {
		arguments["format"] = registry.Text("html")
	}
	return arguments, err
}

var (
	tabID    = regexp.MustCompile(`^[tT]\d+$`)
	htmlPath = regexp.MustCompile(`(?i)\.html?$`)
)

func (t *toolCommand) takesList(name string) bool {
	return t.input.Properties[name] != nil && toolflags.Takes(t.input.Properties[name], "array")
}

// check refuses here what the server would, so that a wrong command has an exit code of its own.
func (t *toolCommand) check(arguments registry.Arguments) error {
	switch fields := t.result.PropertyOrder; {
	case t.field != "" && t.asJSON, t.out == "-" && (t.asJSON || t.field != ""):
		return errors.New("standard output holds one thing: give only one of --json, --field and --out -")
	case t.field != "" && fields != nil && !slices.Contains(fields, t.field) && (t.field != savedField || !t.makesFile()):
		return fmt.Errorf("--field takes one of: %s", strings.Join(fields, ", "))
	case t.out == "-" && isTerminal(t.cmd.OutOrStdout()):
		return errors.New("a file is not written to a terminal: redirect it, or give a path")
	}
	for _, name := range t.input.Required {
		if !arguments.Has(name) && slices.Contains(t.words, name) {
			return fmt.Errorf("%s is missing, in %s", strings.ToUpper(name), t.cmd.Use)
		}
	}
	if t.row.Name != "" {
		own := maps.Clone(arguments)
		delete(own, "session")
		if problems := t.row.Refusals(own); problems != nil {
			return errors.New(t.inFlags(strings.Join(problems, " ")))
		}
	}
	for _, name := range t.route().Wildcards() {
		// The server would clean the path, and find another route.
		switch value := arguments.Text(name); {
		case t.route().TakesRest:
			if strings.Trim(value, "./ ") == "" || slices.Contains(strings.Split(strings.TrimSpace(value), "/"), "..") {
				return fmt.Errorf(`%s is a path such as shop/invoices, with no ".."`, strings.ToUpper(name))
			}
		case strings.Trim(value, ". ") == "" || strings.Contains(value, "/"):
			return fmt.Errorf("%s is a name, with no slash, as the list gives it", strings.ToUpper(name))
		}
	}
	return nil
}

func (t *toolCommand) print(result render.Object) {
	out, notes := t.cmd.OutOrStdout(), t.cmd.ErrOrStderr()
	if t.asJSON {
		fmt.Fprintln(out, result.JSON())
		return
	}
	omit, body := t.omit, cmp.Or(t.field, t.body)
	if t.field != "" {
		// A field that is not always there is news: a hint, a warning, a dialog.
		omit = slices.Concat(omit, t.result.Required, []string{"file"})
	}
	if value := result.Get(body); string(value) == "null" && t.field == "" {
		fmt.Fprintln(out, "null")
	} else if value != nil {
		fmt.Fprintln(out, strings.TrimSuffix(render.Safe(result.Text(body)), "\n"))
	} else if t.field == "" && t.out != "-" {
		notes = out
	}
	fmt.Fprint(notes, result.Without(body).Lines(omit...))
	if commands := commandsNamedIn(t.cmd, result.Text("hint")+result.Text("warning")); commands != "" {
		fmt.Fprintln(notes, commands[1:])
	}
}

// completeWord offers an enum's values, or the names that the server has.
func (t *toolCommand) completeWord(cmd *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(words) >= len(t.words) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	word := t.words[len(words)]
	if word == "out" || word == "file" {
		return nil, cobra.ShellCompDirectiveDefault
	}
	choices := toolflags.Choices(t.input.Properties[word])
	if list, _, named := strings.Cut(t.route().Path, "/{"+word+"}"); named && choices == nil {
		choices = t.listedNames(cmp.Or(cmd.Context(), context.Background()), list, word)
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
