package org.jmca.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jmca.base.FatalException;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunLineTest {
  @TempDir Path folder;

  private JobPlan plan(String words) throws IOException {
    RunLine line = new RunLine(List.of(words.split(" ")), Map.of());
    Files.createDirectories(folder.resolve("lib"));
    try {
      return new Planner(
              line, new Installation(folder), Map.of(), new JobHosts(line, Map.of()), Duration.ZERO)
          .plan();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private JobPlan planWithFile(String option, String text) throws IOException {
    return plan(option.formatted(Files.writeString(folder.resolve("file"), text)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-n 3",
        "--np 3",
        "-c 3",
        "--np=3",
        "-N 3",
        "--map-by ppr:3:node:OVERSUBSCRIBE",
        "-H localhost,localhost:2",
        "-host 127.0.0.1:6 --map-by slot:pe=2",
        "-H LOCALHOST -n 3 --bind-to none --"
      })
  void eachWayToAskForThreeRanks(String options) throws IOException {
    assertThat(plan(options + " sh").ranks()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "--app %s sh, -n 1 sh, not in both",
    "--app %s, # nothing, names no program",
    "--app %s, -n zero sh, zero",
    "--hostfile %s sh, localhost slots=0, no slots",
    "-n 1 java -jar %s, text, as a jar"
  })
  void aMistakeInAFileIsNamed(String option, String text, String told) {
    assertThatThrownBy(() -> planWithFile(option, text))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContaining(told);
  }

  @Test
  void aJarWithNoMainClassSaysWhatToDo() throws IOException {
    Path jar = folder.resolve("a.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    assertThatThrownBy(() -> plan("-n 1 " + jar))
        .hasMessageContainingAll("no Main-Class", "-cp " + jar);
  }

  @Test
  void optionsEndAtTheProgram() throws IOException {
    assertThat(plan("-n 1 sh -n 5 --help").ranks().getFirst().command())
        .endsWith("-n", "5", "--help");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -n 0 sh                      | -n takes a whole number from 1 up
          -n four sh                   | four
          -n 99999 sh                  | over the limit
          -n                           | -n takes N
          -n 2                         | no program
          --tag-ouput sh               | Did you mean --tag-output?
          --tag-output=yes sh          | takes no value
          --mca a 1 --mca a 2 sh       | given twice
          --mca a=1 sh sh              | two words
          -n 1 sh : sh                 | its own -n
          -n 2 --stdin 2 sh            | outside a job of 2
          --output nocopy sh           | needs dir= or file=
          --output tags sh             | tags
          --map-by rack sh             | rack
          -J -Xmx1g sh                 | no blank
          -J-Xmx1g sh                  | JDK_JAVA_OPTIONS
          --tune absent.conf sh        | absent.conf
          --hostfile absent sh         | absent does not exist
          -x =1 sh                     | -x takes NAME
          --job-name= sh               | --job-name takes one line
          --threads -n 1 A : -n 1 B    | runs one program
          --threads --bind-to core A   | cannot bind
          --xterm 0 sh | --output-filename
          -s sh | at the same path
          --nolocal sh | leaves no host
          --cpu-set 9999 sh | is past the cores
          -cp . -jar absent.jar        | absent.jar
          """)
  void aMistakeIsNamed(String words, String told) {
    assertThatThrownBy(() -> plan(words))
        .isInstanceOfAny(CommandFailure.class, FatalException.class)
        .hasMessageContaining(told);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost slots=3",
        "\uFEFF# ours\r\n\r\n  LocalHost\tSLOTS = 3  max_slots=9# three\r\n",
        "\"localhost\"\u00a0slots='3'",
        "localhost:3\n",
        "localhost max_slots=3",
        "localhost slots=3 slots-max=4 // three",
        "/* of\nours */ localhost cpu=3 username=root port=22\nother\n^other",
        "localhost\rlocalhost\rme@localhost\r",
        "localhost slots=1\n::1 slots=2"
      })
  void hostFilesAsPeopleSaveThem(String text) throws IOException {
    assertThat(planWithFile("--hostfile %s sh", text).ranks()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost slots=x",
        "localhost 4",
        "localhost slot=2",
        "a,b",
        "localhost:",
        "-oProxyCommand=x",
        "-x",
        "a username=-l",
        "a slots=3 max_slots=2",
        "'a"
      })
  void junkInAHostFileIsNamedByItsLine(String line) {
    assertThatThrownBy(() -> planWithFile("--hostfile %s sh", "localhost\n" + line))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContaining("file:2");
  }

  @Test
  void anAppFileHasASegmentOnEachLine() throws IOException {
    JobPlan plan =
        planWithFile("-x A=1 --app %s", "# two\r\n-n 1 sh 'a b'\r\n\r\n-np 2 -x A=2 sh\r\n");
    assertThat(plan.ranks()).extracting(JobPlan.Rank::appNumber).containsExactly(0, 1, 1);
    assertThat(plan.ranks()).extracting(r -> r.variables().get("A")).containsExactly("1", "2", "2");
    assertThat(plan.ranks().getFirst().command()).endsWith("a b");
  }

  @Test
  void aTuneFileExportsVariablesBelowTheCommandLine() throws IOException {
    JobPlan plan = planWithFile("-n 1 -x B=line --tune %s sh", "-x A=file -x B=file\n");
    assertThat(plan.ranks().getFirst().variables())
        .containsEntry("A", "file")
        .containsEntry("B", "line");
  }
}
