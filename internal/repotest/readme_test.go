//go:build integration

package repotest

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestTheProgramInTheREADME(t *testing.T) {
	t.Parallel()
	_, program, _ := strings.Cut(readRepoFile(t, "README.md"), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	p := newUserModule(t, testkit.Files{
		"main.go":       program,
		"src/Hello.vue": greeting,
		"src/main.js":   "import { createApp } from 'vue'\nimport Hello from './Hello.vue'\ncreateApp(Hello).mount('#app')\n",
		"index.html":    `<link rel="icon" href="data:,"><link rel="stylesheet" href="dist/main.css"><div id="app"></div><script src="dist/main.js"></script>`,
	}).LinkPackagesOf("testdata/vue3", "vue")
	run(t, p.Dir, nil, "go", "build", "-mod=mod", "-o", "build")
	run(t, p.Dir, nil, p.Path("build"))
	tab := testkit.Open(t, testkit.Serve(t, p.Dir))
	tab.WaitText("p", "Hello, world")
	tab.WaitStyle("p", "color", "rgb(0, 128, 128)")
	built := p.Read("dist/main.js")
	if strings.Contains(built, "Missing required prop") {
		t.Error("the bundle holds Vue's development build")
	}

	p.Write("src/Hello.vue", `<template><p v-if="a +" /></template>`)
	cmd := exec.CommandContext(t.Context(), p.Path("build"))
	cmd.Dir = p.Dir
	out, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "src/Hello.vue:1:") {
		t.Errorf("a failed build ends with %v and prints:\n%s", err, out)
	}
	if p.Read("dist/main.js") != built {
		t.Error("a failed build changed the output")
	}
}
