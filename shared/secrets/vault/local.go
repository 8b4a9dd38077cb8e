package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/text/names"
)

// The parts of a secret that are not keys, in a directory and in Secrets Manager.
const (
	descriptionPart = "_description"
	allowedPart     = "_allowed_urls"
	unmaskedPart    = "_unmasked"
)

const (
	// maxFile leaves room for the longest value in UTF-16.
	maxFile = 4 * secret.MaxValue
	// maxPerDirectory keeps a wrong secrets.dirs from being read whole.
	maxPerDirectory = 1000
)

// readLocal reads the directories, and lays the settings' entries over them.
func readLocal(cfg settings.Secrets) map[string]secret.Secret {
	all := map[string]secret.Secret{}
	for _, dir := range cfg.Dirs {
		// One that is missing has been warned of at the start, and may come later.
		children, _ := os.ReadDir(dir)
		for _, child := range children[:min(len(children), maxPerDirectory)] {
			name, path := child.Name(), filepath.Join(dir, child.Name())
			if _, taken := all[name]; !taken && isKey(name) && isDir(path, child) {
				all[name] = readFolder(name, path)
			}
		}
	}
	for name, entry := range cfg.Entries {
		all[name] = overlay(all[name], name, entry)
	}
	return all
}

func isKey(name string) bool { return !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, ".") }

// isDir follows a link, which is how Kubernetes mounts everything.
func isDir(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readFolder(name, dir string) secret.Secret {
	s := secret.Secret{Name: name, Keys: map[string]secret.Key{}, Places: []secret.Place{{Source: secret.FromDirectory, Location: filepath.Dir(dir)}}}
	files, err := os.ReadDir(dir)
	if checked, _ := names.Secret(name); checked != name {
		s.Broken = "its folder's name is not 1 to 64 letters, digits, dots, underscores or hyphens"
	} else if err != nil {
		s.Broken = "its folder cannot be read: " + reason(err)
	}
	var unmasked []string
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		// Some editors add .txt unasked.
		switch part := strings.TrimSuffix(strings.ToLower(file.Name()), ".txt"); {
		case part == descriptionPart:
			s.Description, _ = readText(path)
		case part == unmaskedPart:
			text, _ := readText(path)
			unmasked = secret.List(text)
		case part == allowedPart:
			text, err := readText(path)
			if s.Allowed = append(s.Allowed, secret.Addresses(text)...); err != nil {
				s.Broken = fmt.Sprintf("its %s cannot be read: %v", allowedPart, err)
			}
		case isKey(file.Name()) && !isDir(path, file) && len(s.Keys) <= secret.MaxKeys:
			s.Keys[file.Name()] = fileKey(path, secret.KeySource{From: secret.FromDirectory})
		}
	}
	unmask(s, unmasked)
	return s
}

func unmask(s secret.Secret, keys []string) {
	for _, name := range keys {
		if key, ok := s.Keys[name]; ok {
			key.Unmasked = true
			s.Keys[name] = key
		}
	}
}

func fileKey(path string, source secret.KeySource) secret.Key {
	value, err := readText(path)
	if err != nil {
		return secret.Key{Source: source, Problem: "its file cannot be read: " + err.Error()}
	}
	return secret.Key{Source: source, Value: value}
}

// readText leaves the path out of its errors, which reach callers.
func readText(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", errors.New(reason(err))
	case !info.Mode().IsRegular():
		// Opening a pipe would wait for ever.
		return "", errors.New("it is not a regular file")
	case info.Size() > maxFile:
		return "", fmt.Errorf("it is larger than %d KiB", maxFile>>10)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", errors.New(reason(err))
	}
	return secret.Text(data)
}

func reason(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return err.Error()
}

// overlay lays an entry over a directory's secret, or over the zero Secret.
func overlay(s secret.Secret, name string, entry settings.SecretEntry) secret.Secret {
	s.Name, s.Places = name, append(s.Places, secret.Place{Source: secret.FromConfig, Location: "secrets.entries"})
	if entry.Description != "" {
		s.Description = entry.Description
	}
	if entry.AllowedURLs != nil {
		s.Allowed = entry.AllowedURLs
	}
	if s.Keys == nil {
		s.Keys = map[string]secret.Key{}
	}
	for name, ref := range entry.Keys {
		key := secret.Key{Value: ref.Value, Source: secret.KeySource{From: secret.FromValue}}
		switch {
		case ref.File != "":
			key = fileKey(ref.File, secret.KeySource{From: secret.FromFile, Path: ref.File})
		case ref.Env != "":
			if key.Source = (secret.KeySource{From: secret.FromEnv, Name: ref.Env}); ref.Value == "" {
				key.Problem = "its environment variable was not set when the server started"
			}
		}
		key.Unmasked = ref.Unmasked
		s.Keys[name] = key
	}
	return s
}
