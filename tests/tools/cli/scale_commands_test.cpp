#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Shell, "add, import and ingest sum into counts") {
  write("log", "user,item,event\na,x,view\na,x,buy\nb,x,search\nb,y,view\n");
  const std::string weights = " --weights view=1,buy=5,search=0";
  const Outcome first = run("cairn import s log" + weights);
  CHECK(first.err.c_str() == Contains("4 rows (1 skipped"));
  CHECK(first.err.c_str() == Contains("event from \"event\""));
  CHECK(column("cairn stats s", "scale") == "counts");
  ok("cairn add s a x --key k && cairn add s a x --key k && cairn add s b y 10");
  CHECK(column("cairn export s", "rating") == "7 11");

  const std::string resumable = "cairn ingest s log --source shop" + weights;
  CHECK(column(resumable, "durable") == "4");
  ok("printf a,x,bu >>log");
  CHECK(run(resumable).err.c_str() == Contains("no line end"));
  ok("echo y >>log && " + resumable + " && " + resumable);
  CHECK(column("cairn export s", "rating") == "18 12");
  refuses("printf b,y | cairn ingest s --add", 1, "in the middle of a line");
  ok("echo b,y | cairn ingest s --add");
  CHECK(run("echo b,y | cairn ingest s --add").err.c_str() == Contains("--count-again"));
  CHECK(column("cairn export s", "rating") == "18 13");
}

TEST_CASE_FIXTURE(Shell, "adding is refused with the reason") {
  write("log", "a,x,view\n");
  ok("cairn init stars --scale 1:5");
  for (const std::string command :
       {"add stars a x", "import stars log --weights view=1", "ingest stars log --add",
        "import new log --add --scale unary"}) {
    refuses("cairn " + command, 1, "only the scale counts");
  }
  refuses("cairn import new log --weights buy=5", 1, "\"view\" has no weight");
  for (const std::string weights : {"view", "view=0.5", "view=-1", "view=1,view=2", "''"}) {
    refuses("cairn import new log --weights " + weights, 2, "--weights");
  }
  refuses("cairn add stars a x 0", 2, "whole number");
  CHECK_FALSE(exists("new"));
}

TEST_CASE_FIXTURE(Shell, "ordinal labels go in and come out") {
  write("survey", "ann,a,poor\nann,b,good\nbob,a,poor\nbob,b,good\n");
  ok("cairn import s survey --scale ordinal:poor,fair,good && cairn rate s bob x fair");
  const std::string rule = " --preset textbook";
  CHECK(column("cairn predict s ann x" + rule, "label") == "fair");
  CHECK(column("cairn recommend s --profile a=poor,b=good" + rule, "label") == "fair");
  CHECK(column("cairn audience s x --method user" + rule, "label") == "fair");
  CHECK_FALSE(json("cairn recommend s ann").at(0).contains("label"));
  CHECK(column("cairn export s --user ann", "label") == "poor good");
  CHECK(ok("cairn export s --item x").c_str() == Contains("bob,x,fair,"));
  refuses("cairn rate s bob x great", 1, "not a label");
}

TEST_CASE_FIXTURE(Shell, "binary and continuous values are exported as given") {
  ok("cairn init b --scale binary && cairn rate b u x like && cairn rate b u y -1");
  CHECK(column("cairn export b", "rating") == "1 -1");
  CHECK(column("cairn neighbors b --profile x=true,y=dislike --similarity msd", "similarity") ==
        "1");
  ok("cairn init c --scale continuous:-10:10:0.5 && cairn rate c u x -3.4");
  CHECK(column("cairn export c", "rating") == "-3.4000");
  CHECK(column("cairn trace c u", "stage") == "initial similarity");
  CHECK(json("cairn trace c u").at(0).at("x") == "-3.5000");
}

}  // namespace
}  // namespace cairn::test
