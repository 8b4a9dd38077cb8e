package setup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// fromManager has Selenium Manager, which is inside the Grid's jar, download a
// driver from its makers, and a browser too if none here runs.
func (in *installer) fromManager(ctx context.Context, kind browserKind, jar Part) error {
	platform := map[string]string{"linux/amd64": "linux", "darwin/amd64": "macos", "darwin/arm64": "macos"}[runtime.GOOS+"/"+runtime.GOARCH]
	if platform == "" || !jar.found() {
		return errUnavailable
	}
	name := strings.ToLower(kind.name)
	slot := "selenium-" + name

	in.announce(kind.name+" and its driver", "Selenium Manager")
	return in.cache.fill(slot, func(dir string) error {
		manager, err := extractManager(jar.Path, platform, dir)
		if err != nil {
			return err
		}
		args := []string{"--browser", name, "--cache-path", dir, "--output", "json", "--avoid-stats", "--skip-driver-in-path"}
		if own := in.findBrowser(ctx, kind).Path; own != "" {
			args = append(args, "--browser-path", own)
		} else {
			args = append(args, "--force-browser-download")
		}
		output, err := command(ctx, manager, args...).Output()
		var answer struct {
			Result struct {
				Message     string `json:"message"`
				DriverPath  string `json:"driver_path"`
				BrowserPath string `json:"browser_path"`
			} `json:"result"`
		}
		if err := errors.Join(err, json.Unmarshal(output, &answer)); err != nil {
			return failure(err, []byte(answer.Result.Message))
		}
		if answer.Result.DriverPath == "" || answer.Result.BrowserPath == "" {
			return errors.New("nothing was downloaded")
		}
		return errors.Join(
			os.Symlink(answer.Result.DriverPath, filepath.Join(dir, "bin", kind.driver.names[0])),
			os.Symlink(answer.Result.BrowserPath, filepath.Join(dir, "bin", name)))
	})
}

func extractManager(jarPath, platform, dir string) (string, error) {
	jar, err := zip.OpenReader(jarPath)
	if err != nil {
		return "", err
	}
	content, err := fs.ReadFile(jar, "org/openqa/selenium/manager/"+platform+"/selenium-manager")
	path := filepath.Join(dir, "bin", "selenium-manager")
	if err := errors.Join(err, jar.Close(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, content, 0o755)
}
