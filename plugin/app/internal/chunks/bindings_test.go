package chunks

import "testing"

func TestNatures(t *testing.T) {
	const helper = "var h=(f,r,e)=>()=>{if(e)throw e[0];try{return f&&(r=f(f=0)),r}catch(t){throw e=[t],t}};"
	for want, scripts := range map[nature][]string{
		settled: {
			"function x(){}", "class x{}", "var a=1,x=2;", "var x;x=1;", "const x=1;a.x=2;function f(){x.a=1,++x.b,a[x]=1,x[0]++}",
			"var {x}=a;", "var x=1,f=()=>x==2||x in a||'x=1';", "var x=1;f({x:2},[x]);",
		},
		mutable: {
			"var x;function f(){x=1}", "var x,f=()=>x=1;", "var x,f=a=>a?0:x=1;", "var x,f=()=>x++;", "var x,f=()=>--x;",
			"var x,f=()=>(a,x||=1);", "var x,f=()=>[a,[x]]=b;", "var x,f=()=>({a:x}=b);", "var x,f=()=>({x=1}=b);",
			"var x;function f(){if(a)[...x]=b}", "var x;function f(){for(x of a);}", "var x;function f(){for(x in a);}",
			"var x;function f(){for([x] of a);}", "var x,f=()=>`${x=1}`;", "var x,i=other(()=>{x=1});", "var x='",
			helper + "var x,i=h(()=>{x=1,a=()=>x=2});", helper + "var x,i=h(()=>{f(()=>{x=1})});",
		},
		late:        {helper + "var x,i=h(()=>{a(),x=1});", `var __esm = (fn) => 0; var x; var i = __esm({ "a.js"() { x = 1; } });`},
		initializer: {helper + "var a,x=h(()=>{a=1});"},
		wrapHelper:  {"var x=(f,r)=>()=>(f&&(r=f(f=0)),r);"},
	} {
		for _, script := range scripts {
			if got := naturesOf(script, []string{"x"}, "")["x"]; got != want {
				t.Errorf("%s: got %d, want %d", script, got, want)
			}
		}
	}
}

func FuzzSurvey(f *testing.F) {
	f.Add(`import{a as h}from"./b.js";var x,i=h(()=>{x=1});export{x as a,i};`)
	f.Fuzz(func(t *testing.T, code string) {
		natures := exportNatures{"b.js": func() map[string]nature { return map[string]nature{"a": wrapHelper} }}
		_, bindings, _ := exportClause([]byte(code))
		if got := natures.survey([]byte(code)); len(got) > len(bindings) {
			t.Errorf("%d exports have the natures %v", len(bindings), got)
		}
	})
}
