package org.jmca.coll.tuned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jmca.base.FatalException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RulesFileTest {
  private static final String CLEAN =
      """
      1          # collectives
      7          # bcast
      2          # communicator sizes
      4 1
      0 6 0 0
      16 2
      0 7 3 0
      8192 3 0 1024
      """;

  @TempDir Path folder;

  private Rules read(String text) {
    try {
      return RulesFile.read(Files.writeString(folder.resolve("rules"), text).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Choice choice(String text, int size, long bytes) {
    return Rules.choose(read(text).forSize(size).get(TunedFunction.BCAST), bytes);
  }

  @Test
  void theLastEntryNotAboveTheSizeApplies() {
    assertThat(choice(CLEAN, 2, 0)).isEqualTo(Choice.of(Algorithm.BINOMIAL));
    assertThat(choice(CLEAN, 15, 9000)).isEqualTo(Choice.of(Algorithm.BINOMIAL));
    assertThat(choice(CLEAN, 16, 8191)).isEqualTo(new Choice(Algorithm.KNOMIAL, 3, 0, 0));
    assertThat(choice(CLEAN, 99, 8192)).isEqualTo(new Choice(Algorithm.PIPELINE, 0, 1024, 0));
  }

  @Test
  void version2MayLimitRequests() {
    String text = "rule-file-version-2\n1 7 1 1 2\n0 1 0 0\n10 2 0 0 5\n";
    assertThat(choice(text, 2, 9)).isEqualTo(Choice.of(Algorithm.BASIC_LINEAR));
    assertThat(choice(text, 2, 10)).isEqualTo(new Choice(Algorithm.CHAIN, 0, 0, 5));
  }

  static Stream<String> savedOtherwise() {
    return Stream.of(
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        "# für Jörg\n\n" + CLEAN.strip(),
        CLEAN.replace("8192", "0x2000"));
  }

  @ParameterizedTest
  @MethodSource("savedOtherwise")
  void theWayOfSavingMakesNoDifference(String text) {
    assertThat(read(text)).isEqualTo(read(CLEAN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                          | 1 | ends where the number of collectives
          1/7/1/2 2/0 1 0 0           | 5 | ends where a message size
          1/7/1/2 1/0 ring 0 0        | 5 | found "ring"
          1/7/1/2 1/0 10 0 0          | 5 | bcast has no algorithm 10; it has 0 ignore, 1 basic_linear
          1/10/1/2 1/0 1 0 0          | 5 | has no algorithm 1
          1/99                        | 2 | no collective has the id 99
          2/7 0/7 0                   | 3 | second time
          1/7/1/2 1/8 1 0 0           | 5 | must be for 0 bytes
          1/7/1/2 2/0 1 0 0/0 1 0 0   | 6 | message sizes must ascend
          1/7/2/4 0/2 0               | 5 | communicator sizes must ascend
          1/7/1/2 1/0 1 -4 0          | 5 | -4 is negative
          {"rule_file_version": 3}    | 1 | JSON
          """)
  void aFaultNamesItsLine(String lines, int line, String message) {
    assertThatThrownBy(() -> read(lines.replace('/', '\n')))
        .isInstanceOf(FatalException.class)
        .hasMessageContainingAll("rules, line " + line + ":", message);
  }

  @Test
  void anUnreadableFileIsNamed() throws IOException {
    Path file = folder.resolve("rules");
    assertThatThrownBy(() -> RulesFile.read(file.toString()))
        .hasMessageContaining("the rules file " + file + " does not exist");
    Files.writeString(file, CLEAN, StandardCharsets.UTF_16);
    assertThatThrownBy(() -> RulesFile.read(file.toString()))
        .hasMessageContaining("save the rules file as UTF-8");
  }
}
