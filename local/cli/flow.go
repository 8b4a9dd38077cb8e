package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/text/charset"
	"selenium-flow/shared/text/names"
)

func flowCommand() *cobra.Command {
	return commandGroup("flow", "Check, push, pull and run flows", flowCheckCommand(), flowPushCommand(), flowPullCommand(), flowRunCommand())
}

// flowFile is a flow on this machine, named after its file.
type flowFile struct {
	path, name string
	source     []byte
}

func isFlowFile(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// checkFiles reads files and folders of flows, and prints every problem as a compiler would.
func checkFiles(cmd *cobra.Command, args []string) (good []flowFile, err error) {
	var paths []string
	for _, arg := range args {
		children, err := os.ReadDir(arg)
		if err != nil {
			paths = append(paths, arg)
		}
		for _, child := range children {
			if isFlowFile(child.Name()) && !child.IsDir() && !strings.HasPrefix(child.Name(), ".") {
				paths = append(paths, filepath.Join(arg, child.Name()))
			}
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("there is no .yaml, .yml or .json file there")
	}
	for _, path := range paths {
		if file, ok := checkFile(cmd.ErrOrStderr(), path); ok {
			good = append(good, file)
		}
	}
	if bad := len(paths) - len(good); bad > 0 {
		return nil, fmt.Errorf("%d of %d flows have problems", bad, len(paths))
	}
	return good, nil
}

func checkFile(out io.Writer, path string) (file flowFile, ok bool) {
	file = flowFile{path: path, name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	opened, err := os.Open(path)
	if err == nil {
		// As UTF-16, a flow at the cap is twice as long.
		file.source, err = io.ReadAll(io.LimitReader(opened, 2*flow.MaxBytes+8))
		_ = opened.Close()
	}
	var document *flow.Document
	if err == nil {
		document, err = flow.Parse(file.source)
	}
	problems, _ := errors.AsType[flow.Problems](err)
	var warnings flow.Problems
	if err == nil {
		file.source, _ = charset.ForStorage(file.source) // Parse took it for text.
		problems, warnings = document.Check(tools.StepRules())
	} else if problems == nil {
		fmt.Fprintln(out, err)
	}
	for i, p := range slices.Concat(problems, warnings) {
		label := ""
		if i >= len(problems) {
			label = "warning: "
		}
		fmt.Fprintf(out, "%s:%d:%d: %s%s\n", path, p.Line, p.Column, label, p.Sentence())
	}
	return file, err == nil && len(problems) == 0
}

func flowCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check PATH...",
		Short:   "Check flow files, or folders of them, with no server",
		Example: "  selenium-flow flow check flows/",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			good, err := checkFiles(cmd, args)
			for _, file := range good {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: ok\n", file.path)
			}
			return err
		},
	}
}

func flowPushCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:     "push PATH...",
		Short:   "Save flow files, or folders of them, each under its file's name",
		Long:    "Save flow files, or folders of them, each under its file's name. If any has a problem, none is saved.",
		Example: "  selenium-flow flow push flows/\n  selenium-flow flow push sign-in.yaml --global",
		Args:    cobra.MinimumNArgs(1),
		RunE: withAPI(asCaller, func(cmd *cobra.Command, server api, args []string) error {
			all, err := checkFiles(cmd, args)
			if err != nil {
				return err
			}
			return server.push(cmd, all, name)
		}),
	}
	cmd.Flags().StringVar(&name, "name", "", "The name to save one file under")
	cmd.Flags().Bool("break-schedules", false, "Save even if schedules would then fail")
	cmd.Flags().Bool("global", false, "Save in the library that every workspace reads; takes the admin's token")
	return cmd
}

func (a api) push(cmd *cobra.Command, all []flowFile, name string) (err error) {
	from := map[string]string{}
	for i, file := range all {
		if all[i].name, err = names.Flow(cmp.Or(name, file.name)); err != nil {
			return fmt.Errorf("%s: %w Rename the file, or push it with --name", file.path, err)
		}
		if other, taken := from[all[i].name]; taken {
			return fmt.Errorf("%s and %s would both be saved as %s: rename one", other, file.path, all[i].name)
		}
		from[all[i].name] = file.path
	}
	route, library := "/flows/", a.Workspace
	if a.as == asAdmin {
		route, library = "/admin/workspaces/global/flows/", "global"
	}
	breaking, _ := cmd.Flags().GetBool("break-schedules") // flow run has no such flag.
	for _, file := range all {
		var body any = yamlFile(file.source)
		if breaking {
			body = struct {
				YAML           string `json:"yaml"`
				BreakSchedules bool   `json:"break_schedules"`
			}{string(file.source), true}
		}
		err := a.call(cmd.Context(), http.MethodPut, route+file.name, body, nil)
		if err != nil && strings.Contains(err.Error(), "break_schedules: true") {
			return fmt.Errorf("%s: %s", file.path, strings.Replace(err.Error(), "repeat this with break_schedules: true", "use flow push --break-schedules", 1))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.path, err)
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Saved %s in %s\n", file.name, library)
	}
	return nil
}

func flowPullCommand() *cobra.Command {
	var dir string
	var force bool
	cmd := &cobra.Command{
		Use:     "pull [NAME...]",
		Short:   "Write flows to NAME.yaml, as they were saved; with no NAME, all that the workspace sees",
		Example: "  selenium-flow flow pull --dir flows",
		RunE: withAPI(asCaller, func(cmd *cobra.Command, server api, wanted []string) error {
			if len(wanted) == 0 {
				var listing library.Listing
				if err := server.call(cmd.Context(), http.MethodGet, "/flows", nil, &listing); err != nil {
					return err
				}
				if listing.Count == 0 {
					fmt.Fprintf(cmd.ErrOrStderr(), "The workspace %s has no flows.\n", server.Workspace)
				}
				for _, entry := range listing.Flows {
					wanted = append(wanted, entry.Name)
				}
			}
			var problems []error
			for _, name := range wanted {
				problems = append(problems, server.pull(cmd, name, dir, force))
			}
			return errors.Join(problems...)
		}),
	}
	cmd.Flags().StringVar(&dir, "dir", ".", "The folder to write to")
	cmd.Flags().BoolVar(&force, "force", false, "Replace a file that differs")
	return cmd
}

// sameText holds for a UTF-16 file and the UTF-8 that it was saved as.
func sameText(file, saved []byte) bool {
	text, err := charset.ForStorage(file)
	return err == nil && bytes.Equal(text, saved)
}

func (a api) pull(cmd *cobra.Command, name, dir string, replace bool) error {
	name, err := names.Flow(name)
	if err != nil {
		return err
	}
	var source yamlFile
	if err := a.call(cmd.Context(), http.MethodGet, "/flows/"+name+"?format=yaml", nil, &source); err != nil {
		return err
	}
	path := filepath.Join(dir, name+".yaml")
	if had, err := os.ReadFile(path); err == nil && sameText(had, source) {
		replace = true
	}
	switch _, err := writeWhole(path, bytes.NewReader(source), refuseUnless(replace)); {
	case errors.Is(err, errDiffers):
		return fmt.Errorf("%s differs from the saved flow: pass --force to replace it, or push it", path)
	case err != nil:
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), path)
	return nil
}
