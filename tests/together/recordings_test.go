package together_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/files"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func ffmpeg(t *testing.T) string {
	tools, err := harness.Toolchain()
	must(t, err)
	return tools.FFmpeg
}

func videos(t *testing.T, c *harness.Client, count int) (listed []files.Entry) {
	t.Helper()
	harness.Eventually(t, "the videos", func() bool {
		listed = harness.Read[files.Listing](c, "/files/recordings").Files
		return len(listed) >= count
	})
	return listed
}

// colours decodes a video, and gives each frame as r for red, b for blue or else a dot, without repeats.
func colours(t *testing.T, video files.Entry) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "video.mp4")
	must(t, os.WriteFile(file, harness.Fetch(t, http.MethodGet, video.URL, nil, nil).Want(t, http.StatusOK).Raw, 0o600))
	pixels, err := exec.Command(ffmpeg(t), "-i", file, "-vf", "crop=8:8,scale=1:1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-").Output()
	must(t, err)
	var frames []byte
	for pixel := range slices.Chunk(pixels, 3) {
		switch difference := int(pixel[0]) - int(pixel[2]); {
		case difference > 200:
			frames = append(frames, 'r')
		case difference < -200:
			frames = append(frames, 'b')
		default:
			frames = append(frames, '.')
		}
	}
	return string(slices.Compact(frames))
}

func linger(c *harness.Client, url string) {
	c.Act("script", object{"url": url, "script": "await new Promise((done) => setTimeout(done, 3000))"})
}

func TestAVideoLandsHoweverItsBrowserEnds(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		site, c := fixture.Start(t), stack.Client(t)
		c.Post("/browser", object{"record": true, "headless": true}).Refused(t, http.StatusBadRequest, "headless")
		want(t, "recording", c.Open(object{"browser": browser, "record": true}).Body["recording"], any(true))
		linger(c, site.Page(`<body style="background: red">`))
		linger(c, site.Page(`<body style="background: blue">`))
		want(t, "videos under way", len(videos(t, c, 0)), 0)
		if browser == "chrome" {
			stack.Grid.Reap(t, stack.Admin(t).Get("/admin/workspaces/"+c.Workspace+"/session").Text("session_id"))
		} else {
			c.OK(http.MethodDelete, "/browser", nil)
		}
		video := videos(t, c, 1)[0]
		if seen := colours(t, video); !regexp.MustCompile(`^\.?r\.?b\.?$`).MatchString(seen) || !regexp.MustCompile(`^rec-\d{8}-\d{4}\.mp4$`).MatchString(video.Name) {
			t.Errorf("%s shows %s", video.Name, seen)
		}
		harness.Fetch(t, http.MethodGet, video.URL, http.Header{"Range": {"bytes=10-19"}}, nil).Want(t, http.StatusPartialContent)
	})
}

func TestARunLinksItsVideo(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	c.OK(http.MethodPut, "/flows/look", object{"steps": []object{{"tool": "navigate", "args": object{"url": fixture.Start(t).URL("/slow/500")}}}})
	c.OK(http.MethodPut, "/profiles/filmed", object{"cookies": []object{{"name": "sid", "value": "v", "domain": "127.0.0.1"}}})
	started := c.Post("/flows/look/runs", object{"profile": "filmed", "record": true})
	video := videos(t, c, 1)[0]
	c.With("Authorization", stack.Key(t, object{"name": "unfilmed", "workspaces": "*"})).Get("/files/recordings/"+video.Name).Refused(t, http.StatusForbidden, "filmed")
	if report := finished(t, c, started); report.Recording == nil || report.Recording.File == nil || report.Recording.File.URI != video.URI {
		t.Errorf("got %+v", report)
	}
}

// It runs alone, as a node has one browser.
func TestTheStacksRecorderHandsInOneVideo(t *testing.T) {
	s := stack.Another(t, func(o *emulator.Options) { o.Settings.Values.Recording.Enabled, o.Tools.FFmpeg = true, "" })
	c := s.Client(t)
	recorder := exec.CommandContext(t.Context(), "bash", harness.InModule(t, "infra/recorder.sh"))
	node, err := url.Parse(stack.Grid.URL())
	must(t, err)
	password, _ := node.User.Password()
	recorder.Env = []string{
		"NODE_USER=" + topology.NodeUser, topology.EnvNodePassword + "=" + password,
		"PATH=" + filepath.Dir(ffmpeg(t)) + ":" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "NODE_URL=http://" + node.Host, "WAIT_SECONDS=30",
		"UPLOAD_URL=" + s.APIURL() + topology.RecorderUpload, "DONE_URL=" + s.APIURL() + topology.RecorderDone,
		"VIDEO_INPUT=-re -f lavfi -i color=red:rate=5", "VIDEO_ENCODING=" + topology.VideoEncoding,
	}
	var printed bytes.Buffer
	recorder.Stderr = &printed
	must(t, recorder.Start())
	opened := c.Open(object{"record": true})
	linger(c, "about:blank")
	token := regexp.MustCompile(`"se:recorderPass":\s*"(\w+)"`).FindSubmatch(stack.Grid.Do(t, http.MethodGet, "/status", nil).Raw)[1]
	for _, answer := range []harness.Response{opened, c.Get("/browser"), s.Admin(t).Get("/admin/workspaces")} {
		if bytes.Contains(answer.Raw, token) {
			t.Errorf("the upload token is in %s", answer.Raw)
		}
	}
	s.WantNowhere(t, string(token))
	c.With("Authorization", "Bearer "+string(token)).Get("/files/recordings").Want(t, http.StatusUnauthorized)

	c.OK(http.MethodDelete, "/browser", nil)
	if err := recorder.Wait(); err != nil || strings.Contains(printed.String(), string(token)) {
		t.Fatal(err, printed.String())
	}
	want(t, "the video", colours(t, videos(t, c, 1)[0]), "r")
	again, _ := json.Marshal(object{"pass": string(token), "size": 1})
	harness.Fetch(t, http.MethodPost, s.APIURL()+topology.RecorderUpload, nil, again).Want(t, http.StatusUnauthorized)
}
