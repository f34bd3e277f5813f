#include "tests/tools/cli/shell.hpp"

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

using doctest::Contains;

struct People : Shell {
  People() {
    write("in.csv", "a,x,1\nb,x,2\n\"a,b\",x,3\n\"a, jr\",y,4\n@c,y,5\nd,z,5\n");
    ok("cairn import s in.csv");
  }
  [[nodiscard]] std::string users() const { return column("cairn export s", "user"); }
};

// Leaves `cairn ingest` waiting on a silent pipe, with one row durable.
const std::string beside_ingest =
    "mkfifo in out; cairn ingest s in --json >out & exec 4<out 3>in; "
    "echo e,x,1 >&3; read line <&4; echo $line; ";

TEST_CASE_FIXTURE(People, "ingest prints what is durable, and resumes") {
  write("log", "e,x,1\nf,x,2\n");
  CHECK(ok("cairn ingest s log --source log") == "durable\n      2\n");
  CHECK(column("echo g,x,3 | cat log - | cairn ingest s --source log --unsynced", "durable") ==
        "2 3");
  CHECK(column("cairn ingest s", "durable") == "0");
  refuses("cairn ingest s in.csv --source log", 1, "--source log-2");
  refuses("cairn ingest s log --source ''", 2, "--source");
  refuses("cairn ingest new log", 1, "new");
  CHECK_FALSE(exists("new"));
}

TEST_CASE_FIXTURE(People, "a signal ends an ingest that waits on a silent pipe") {
  CHECK(ok(beside_ingest + "kill -INT $!; wait $!; echo $?; rm in out") ==
        "{\"durable\":1}\n130\n");
  CHECK(ok(beside_ingest + "kill -TERM $!; wait $!; echo $?") == "{\"durable\":1}\n143\n");
  CHECK(column("cairn verify s", "ratings") == "7");
}

TEST_CASE_FIXTURE(People, "readers and backup work beside a writer; a second writer is told") {
  const Outcome outcome =
      run(beside_ingest +
          "cairn verify s && cairn recommend s e && cairn backup s copy && ! cairn rate s a b 1 && "
          "! cairn compact s && ! cairn repair s && exec 3>&- && wait $!");
  CHECK(outcome.status == 0);
  CHECK(outcome.err.c_str() == Contains("in use"));
  CHECK(column("cairn restore copy new", "ratings") == "7");
  CHECK(ok("cairn export new") == ok("cairn export s"));
  refuses("cairn restore copy s", 1, "cairn: ");
}

TEST_CASE_FIXTURE(People, "forget never guesses between an id and a list") {
  refuses("cairn forget s --user a,b", 1, "--exact");
  refuses("cairn forget s --user a,nobody", 1, "--exact");
  refuses("cairn forget s", 2, "--user or --item");
  ok("cairn forget s --user a,b --exact && cairn forget s --user 'a, jr'");
  ok("cairn forget s --user @c");
  CHECK(users() == "a b d");
  CHECK(column("cairn forget s --user a,b", "forgotten") == "2");
  write("items", "z\nnothing\n");
  CHECK(column("cairn forget s --item @items", "forgotten") == "1");
  CHECK(users().empty());
}

TEST_CASE_FIXTURE(People, "merge and compact") {
  ok("cairn merge s --user d --into a && cairn merge s --item z --into w && cairn compact s");
  CHECK(column("cairn export s --user a", "item") == "w x");
  CHECK(run("cairn merge s --user d --into a").err.c_str() == Contains("unknown user"));
  refuses("cairn merge s --user a", 2, "--into");
}

TEST_CASE_FIXTURE(People, "an off-scale error advises a command that works") {
  const std::string rate = R"(cairn rate "it's here" a x 7)";
  ok(R"(mv s "it's here")");
  const std::string message = run(rate).err;
  ok(message.substr(message.find("cairn rescale")) + rate);
  refuses(R"(cairn rescale "it's here" 1:5)", 1, "7");
  refuses(R"(cairn rescale "it's here" 5:1)", 2, "SCALE");
  refuses("cairn import new in.csv --scale 1:4", 1, "--scale 1:");
}

TEST_CASE_FIXTURE(People, "verify fails on damage, and repair reports") {
  CHECK(column("cairn verify s", "sound") == "true");
  CHECK(column("cairn repair s", "complete") == "true");
  ok("printf damage | dd of=$(ls -S s/*.sst | head -1) bs=1 seek=5 conv=notrunc");
  const Outcome outcome = run("cairn verify s");
  CHECK(outcome.status == 1);
  CHECK(outcome.out.c_str() == Contains("fault: "));
  CHECK(outcome.err.c_str() == Contains("cairn repair s"));
  CHECK(exists(column("cairn repair s --scale 1:5", "damaged_files")));
  CHECK(column("cairn verify s", "ratings") == "6");
}

}  // namespace
}  // namespace cairn::test
