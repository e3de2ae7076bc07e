package variables_test

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin/app/internal/chunks/variables"
)

// marked returns code with a sign before each use: ? for free, + for local, ^ for top-level,
// @ for a label and % for a private name. A ! follows one that is pinned.
func marked(t *testing.T, code string) string {
	t.Helper()
	script, err := variables.Read(code)
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	var out strings.Builder
	done := 0
	for _, use := range script.Uses {
		v := script.Variables[use.Variable]
		out.WriteString(code[done:use.Start] + string("?+^@%"[v.Kind]) + "·" + v.Name)
		if v.Pinned {
			out.WriteString("·!")
		}
		done = script.End(use)
	}
	return out.String() + code[done:]
}

var cases = []string{
	"var ^·a=?·b.c?.d,^·e={f:?·g,?·h,[?·i]:1,j(){},get k(){},async*l(){},...?·m,class:1};",
	"function ^·f(+·a,{b:+·c=?·d,+·e,[?·k]:[+·g,...+·h]}=?·i){return +·a?+·c:?·j}",
	"var ^·f=(+·a,+·b=?·c)=>(?·d,?·e),^·g=async +·x=>await +·x,^·h=?·async(?·y);",
	"var ^·f=()=>{@·a:for(let +·b of ?·c){switch(+·b){case ?·d?1:2:continue @·a;default:break}}};",
	"var ^·f=()=>{if(?·a)/b/.test(?·c);else ?·d/?·e/?·g;do ?·h++;while(?·i)};",
	"var ^·f=()=>{function +·g(){}/h/.test(`i${?·j}k${{l:?·m}}`);try{}catch({+·n}){}};",
	"var ^·f=()=>class +·A extends ?·B{static c=?·d;get;#%·e=1;static{var +·g}h(){return#%·e in this.#%·e}};",
	"var ^·f=()=>{for(var +·of of ?·get)new ?·set(new.target,import.meta,+·of in ?·as)};",
	"await.a;yield?.b;({*c(){yield/d/}});(class{static async*g(){yield/h/}});",
	"var ^·f=function*(){yield;yield/a/;yield*?·b;yield{?·c}};",
	"var ^·f=(+·a=>{with(+·a){?·b·!}});",
	"var ^·f=?·kept=>{(+·h=>+·h)();?·eval('kept')};",
	"var ^·f=()=>{@·a:{break @·a}/b/.test(?·c);switch(?·d){case 1:{}/e/.test(?·g)}};",
	"var ^·s='var a',^·t=/*var b*/1;//var c\n",
}

var unmark = strings.NewReplacer("?·", "", "+·", "", "^·", "", "@·", "", "%·", "", "·!", "")

func TestRead(t *testing.T) {
	for _, want := range cases {
		if got := marked(t, unmark.Replace(want)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestChanges(t *testing.T) {
	for want, scripts := range map[bool][]string{
		false: {"function x(){}", "var x={};", "var x=1,f=()=>{x.a=1,++x.b,a[x]=1,f({x:2},[x]),a=x,x==2,[a=x]=b};"},
		true: {
			"var x;", "function x(){x=1}", "var x=1,f=()=>x++;", "var x=1,f=()=>--x;", "var x=1,f=()=>a||(x||=1);", "var x=1,f=()=>a=x=1;",
			"var x=1,f=()=>[a,[...x]]=b;", "var x=1,f=()=>({a:x}=b);", "var x=1,f=()=>({x=1}=b);", "var x=1,f=()=>{for([x]of a);};",
			"var x=1,f=()=>`${a?0:x=1}`;",
		},
	} {
		for _, code := range scripts {
			script, err := variables.Read(code)
			if err != nil || script.Variables[0].Changes != want {
				t.Errorf("%s: %+v, %v", code, script, err)
			}
		}
	}
}

func TestReadsAnyDepth(t *testing.T) {
	const depth = 20000
	script, err := variables.Read("var f=" + strings.Repeat("a=>[", depth) + "b" + strings.Repeat("]", depth))
	if err != nil || len(script.Uses) != depth+2 {
		t.Fatalf("not every use was found: %v", err)
	}
}

func TestNotices(t *testing.T) {
	code := "/*! a */ /* b // @licens */x=/@license/;// c @license /* d\n//! e"
	script, _ := variables.Read(code)
	var got []string
	for _, notice := range script.Notices {
		got = append(got, code[notice.Start:notice.End])
	}
	if want := "/*! a */|// c @license /* d|//! e"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestRefusesHalfAStatement(t *testing.T) {
	for _, code := range []string{"var a=(", "a)", "}", "var a='", "a;\x00"} {
		if _, err := variables.Read(code); err == nil {
			t.Errorf("%s was read", code)
		}
	}
}

// Whatever esbuild prints can be read, and each use is at its name.
func FuzzRead(f *testing.F) {
	f.Add("function#")
	f.Add("while(0#")
	for _, code := range cases {
		f.Add(unmark.Replace(code))
	}
	f.Fuzz(func(t *testing.T, code string) {
		_, _ = variables.Read(code) // it must only end
		for _, minify := range []bool{false, true} {
			printed := api.Transform(code, api.TransformOptions{
				Format: api.FormatIIFE, Target: api.ES2022, MinifyWhitespace: minify, MinifySyntax: minify, MinifyIdentifiers: minify,
			})
			if len(printed.Errors) > 0 || strings.HasPrefix(code, "#!") {
				return
			}
			script, err := variables.Read(string(printed.Code))
			if err != nil {
				t.Fatalf("%s: %v", printed.Code, err)
			}
			for _, use := range script.Uses {
				if got := string(printed.Code[use.Start:script.End(use)]); got != script.Variables[use.Variable].Name {
					t.Fatalf("%s: a use is at %q", printed.Code, got)
				}
			}
		}
	})
}
