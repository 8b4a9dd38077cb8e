package options_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
)

func launch(t *testing.T, configured, passed string) options.Launch {
	t.Helper()
	config := layer(t, configured)
	r, err := options.Resolve(config, options.Settings{}, options.Resolved{}, layer(t, passed))
	if err != nil {
		t.Fatal(err)
	}
	return r.Launch(config.Capabilities)
}

func TestLaunchMergesTheLayers(t *testing.T) {
	got := launch(t,
		`{"capabilities":{"se:name":"config","proxy":{"proxyType":"direct"},"goog:chromeOptions":{"args":["--from-config"]}}}`,
		`{"headless":true,"version":"152","script_timeout":7,"capabilities":{"se:name":"raw","moz:firefoxOptions":{},
		  "goog:chromeOptions":{"args":["--lang=de"],"prefs":{"intl.accept_languages":"de","credentials_enable_service":true}}}}`)

	var block struct {
		Args  []string
		Prefs map[string]any
	}
	if err := json.Unmarshal(got.Capabilities["goog:chromeOptions"], &block); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"--disable-back-forward-cache", "--disable-print-preview", "--enable-features=CDPScreenshotNewSurface", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,DeferRendererTasksAfterInput," +
		"RenderDocument,PaintHolding,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess,LensOverlay,GlobalMediaControls", "--headless=new", "--lang=de"}, block.Args); diff != "" {
		t.Error(diff)
	}
	if block.Prefs["intl.accept_languages"] != "de" || block.Prefs["credentials_enable_service"] != false {
		t.Errorf("prefs: %v", block.Prefs)
	}
	if diff := cmp.Diff([]string{"goog:chromeOptions.prefs.credentials_enable_service", "moz:firefoxOptions"}, got.Ignored); diff != "" {
		t.Error(diff)
	}
	for key, want := range map[string]string{
		"browserName": `"chrome"`, "browserVersion": `"152"`, "se:name": `"raw"`, "proxy": `{"proxyType":"direct"}`,
		"acceptInsecureCerts": "false", "unhandledPromptBehavior": `"ignore"`, "se:downloadsEnabled": "true", "webSocketUrl": "true",
		"timeouts": `{"pageLoad":45000,"script":7000}`, "moz:firefoxOptions": "",
	} {
		if string(got.Capabilities[key]) != want {
			t.Errorf("%s is %s, want %s", key, got.Capabilities[key], want)
		}
	}
}

func TestTheDefaultSizeYieldsToAnArgument(t *testing.T) {
	if got := launch(t, "", `{"height":500}`); got.Width != 1280 || got.Height != 500 {
		t.Errorf("got %dx%d", got.Width, got.Height)
	}
	if got := launch(t, "", `{"capabilities":{"goog:chromeOptions":{"args":["--window-size=400,800"]}}}`); got.Width != 0 || got.Height != 0 {
		t.Errorf("got %dx%d", got.Width, got.Height)
	}
}

func TestRefusedCapabilities(t *testing.T) {
	for _, c := range []struct {
		capabilities, names string
		configMay           bool
	}{
		{`{"browserName":"VALUE"}`, "browser option", false},
		{`{"browserVersion":"VALUE"}`, "version option", false},
		{`{"acceptInsecureCerts":true}`, "insecure option", false},
		{`{"timeouts":{}}`, "page_load_timeout", false},
		{`{"unhandledPromptBehavior":"VALUE"}`, "dialog tool", false},
		{`{"webSocketUrl":false}`, "webSocketUrl", false},
		{`{"se:downloadsEnabled":false}`, "se:downloadsEnabled", false},
		{`{"se:recordVideo":true}`, "se:recordVideo", false},
		{`{"se:videoName":"VALUE"}`, "se:videoName", false},
		{`{"goog:chromeOptions":{"args":["--headless=VALUE"]}}`, "headless option", false},
		{`{"moz:firefoxOptions":{"args":["-Headless"]}}`, "headless option", false},
		{`{"moz:firefoxOptions":{"env":{"MOZ_HEADLESS":"1"}}}`, "headless option", false},
		{`{"goog:chromeOptions":{"args":"VALUE"}}`, "list of strings", false},
		{`{"pageLoadStrategy":"VALUE"}`, "normal, eager or none", false},
		{`{"platformName":7}`, "platformName must be a string", false},
		{`{"goog:chromeOptions":null}`, "must be an object", false},
		{`{"a:b":"` + strings.Repeat("VALUE", 4000) + `"}`, "16 KiB", false},
		{`{"proxy":{"httpProxy":"VALUE"}}`, "proxy", true},
		{`{"moz:debuggerAddress":true}`, "moz:debuggerAddress", true},
		{`{"goog:chromeOptions":{"binary":"VALUE"}}`, "goog:chromeOptions.binary", true},
		{`{"goog:chromeOptions":{"Args":["--lang=de"]}}`, "goog:chromeOptions.Args", true},
		{`{"goog:chromeOptions":{"args":["--renderer-cmd-prefix=VALUE"]}}`, "renderer-cmd-prefix", true},
		{`{"goog:chromeOptions":{"args":["--no-proxy-server"]}}`, "no-proxy-server", true},
		{`{"goog:chromeOptions":{"prefs":{"download":{"default_directory":"VALUE"}}}}`, "prefs.download", true},
		{`{"moz:firefoxOptions":{"prefs":{"network.proxy.type":0}}}`, "network.proxy.type", true},
		{`{"moz:firefoxOptions":{"env":{"LD_PRELOAD":"VALUE"}}}`, "moz:firefoxOptions.env", true},
	} {
		t.Run(c.names, func(t *testing.T) {
			passed := layer(t, `{"capabilities":`+c.capabilities+`}`)
			_, err := options.Resolve(options.Settings{}, options.Settings{}, options.Resolved{}, passed)
			if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), c.names) || strings.Contains(err.Error(), "VALUE") {
				t.Errorf("as an argument: %v", err)
			}

			earlier := options.Resolved{Settings: passed, SetBy: map[string]options.Source{"capabilities": options.FromCaller}}
			_, err = options.Resolve(options.Settings{}, options.Settings{}, earlier, options.Settings{})
			if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), "capabilities={}") {
				t.Errorf("remembered: %v", err)
			}

			if err := new(options.Settings).Set("capabilities", c.capabilities); (err == nil) != c.configMay {
				t.Errorf("in the config: %v", err)
			}
		})
	}
}
