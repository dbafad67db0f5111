package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams, arguments, variables and the working folder reach a rank as the user gave them. */
class InheritanceIT {
  private static final String UTF_8 = "caf\\303\\251";
  private static final String LATIN_1 = "caf\\351";

  /** Goes into a folder named $word, whose bytes are given in octal. */
  private static final String IN_FOLDER =
      "word=$(printf \"$1\"); mkdir \"$word\"; cd \"$word\"; export INHERITED=\"$word\"; ";

  @TempDir Path folder;

  /** Prints the code of the last letter of each text. */
  public static final class LastLetters {
    public static void main(String[] args) throws IOException {
      for (String text :
          List.of(args[0], System.getenv("INHERITED"), Path.of(".").toRealPath().toString())) {
        System.out.print((int) text.charAt(text.length() - 1) + " ");
      }
      System.out.println();
    }
  }

  /** This JVM may be unable to name what is in there. */
  @AfterEach
  void removeTheFolders() {
    Launch.command("find", folder, "-mindepth", 1, "-delete").run().assertClean();
  }

  private Launch shell(String script, Object... args) {
    return Launch.command("/bin/sh", "-ec", script, "sh")
        .args(args)
        .withEmptyEnvironment()
        .env("PATH", Distribution.HOME.resolve("bin") + ":" + System.getenv("PATH"))
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("CLASSPATH", Distribution.TEST_CLASSES)
        .env("MAIN", LastLetters.class.getName())
        .in(folder);
  }

  @Test
  void closedStreamsAreEmptyAndTakeAnything() throws IOException {
    Files.writeString(
        folder.resolve("Count.java"),
        "void main() throws Exception { IO.println(System.in.readAllBytes().length); }");
    String script =
        """
        mpirun -n 1 wc -c <&-
        jmca java Count.java <&-
        mpirun -n 1 sh -c 'echo out; echo err >&2; wc -c >count' <&- >&- 2>&-
        cat count
        """;
    assertThat(shell(script).env("XDG_CACHE_HOME", folder).run().assertClean().lines())
        .containsExactly("0", "0", "0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"LANG=xx_XX.UTF-8", "LC_ALL=C", "LANG=C.UTF-8 LC_PAPER=xx"})
  void aProgramThatIsNotJavaGetsEveryByteAndTheUsersVariables(String locale) {
    String script =
        IN_FOLDER
            + """
            export $2 jdk=1 cache=2 self=3 code=4
            astral=$(printf '\\360\\220\\200\\200')
            show='printf "%s\\n" "$1" "$INHERITED" "$GIVEN" "$PWD" "$(pwd -P)"
              env | grep -aE "^(LANG|LC_.*|jdk|cache|self|code|JMCA_USER.*)=" | sort'
            GIVEN="it's $word" sh -c "$show" sh "$word $astral" >../direct
            mpirun -n 1 -x GIVEN="it's $word" sh -c "$show" sh "$word $astral" >../launched
            diff -a ../direct ../launched
            """;
    for (String word : List.of(UTF_8, LATIN_1)) {
      shell(script, word, locale).run().assertClean();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"LANG=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx", "LC_ALL=xx"})
  void aJvmReadsUtf8ThoughALocaleIsMissing(String locale) {
    Needs.program("locale");
    String script =
        IN_FOLDER
            + """
            env $2 mpirun -n 1 java $MAIN "$word" : -n 1 env java $MAIN "$word" \\
              : -n 1 -x LC_ALL=yy java $MAIN "$word"
            """;
    assertThat(shell(script, UTF_8, locale).run().assertClean().lines())
        .hasSize(3)
        .containsOnly("233 233 233 ");
  }

  @Test
  void variablesWhoseNamesNoShellCouldUseArrive() throws IOException {
    String value = "() {  echo 'it''s' \"$1\" \\ `x`\n}";
    Path source =
        Files.writeString(
            folder.resolve("Show.java"), "void main() { IO.println(System.getenv(\"a.b%%\")); }");
    for (Launch launch :
        List.of(
            Launch.command(Distribution.bin("mpirun"), "-n", 1, "printenv", "a.b%%"),
            Launch.jmca("run", "-n", 1, "env", "java", source).optimised())) {
      assertThat(launch.env("a.b%%", value).run().assertClean().out()).isEqualTo(value + "\n");
    }
  }

  @Test
  void theyAlsoArriveWhereAShellStartsTheRank() throws IOException {
    Files.writeString(
        folder.resolve("Show.java"), "void main() { IO.println(System.getenv(\"a.b\")); }");
    String script =
        """
        raw=$(printf "$1")
        mpirun -n 1 -x a.b=1 -x LANG=C.UTF-8 Show.java
        env a.b=2 mpirun -n 1 -x LC_ALL=C Show.java "$raw"
        cp "$(command -v printenv)" ./print=env
        mpirun -n 1 -x a.b=3 -x RAW="$raw" ./print=env a.b
        test "$(env c.d=4 mpirun -n 1 -x a.b="$raw" ./print=env a.b c.d)" = "$raw
        4"
        """;
    assertThat(shell(script, LATIN_1).env("XDG_CACHE_HOME", folder).run().assertClean().lines())
        .containsExactly("1", "2", "3");
  }

  @Test
  void anInstalledLocaleThatIsNotUtf8IsKept() {
    Needs.that(Files.exists(Path.of("/usr/share/i18n/locales/de_DE")), "the sources of locales");
    Launch.command(Needs.program("localedef"), "-i", "de_DE", "-f", "ISO-8859-1")
        .args(folder.resolve("de_DE"))
        .run()
        .assertClean();
    String script =
        IN_FOLDER
            + """
            export LANG=de_DE
            mpirun -n 1 java $MAIN "$word"
            LC_PAPER=xx jmca java -Dword="$word" $MAIN "$word"
            """;
    assertThat(shell(script, LATIN_1).env("LOCPATH", folder).run().assertClean().lines())
        .hasSize(2)
        .containsOnly("233 233 233 ");
  }
}
