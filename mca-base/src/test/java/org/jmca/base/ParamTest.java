package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParamTest {
  private static final Param<Long> SIZE = Param.bytes("size", "0", "");

  @ParameterizedTest
  @CsvSource({
    "4096,4096",
    "0,0",
    "0x1b,27",
    "0X10k,16384",
    "010,8",
    "4K,4096",
    "4kb,4096",
    "2 MiB,2097152",
    "1.5k,1536",
    "0.5m,524288",
    "+8g,8589934592"
  })
  void sizes(String text, long expected) {
    assertThat(SIZE.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "abc",
        "12x",
        "-1",
        "1.000",
        "1,000",
        "1.0001k",
        "09",
        "0x",
        "k",
        "1e3",
        "9999999999g"
      })
  void junkIsNeverReadAsANumber(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> SIZE.parse(text));
  }

  @Test
  void otherTypes() {
    Param<Boolean> flag = Param.bool("flag", false, "");
    assertThat(List.of("TRUE", "on", "Yes", "t", "enabled", "1", "-2")).allMatch(flag::parse);
    assertThat(List.of("False", "off", "n", "disabled", "0")).noneMatch(flag::parse);
    assertThatIllegalArgumentException().isThrownBy(() -> flag.parse("ture"));
    assertThatIllegalArgumentException().isThrownBy(() -> Param.integer("n", 0, "").parse("2g"));
    assertThat(Param.real("x", 0, "").parse("2.5e-1")).isEqualTo(0.25);
    assertThat(Param.string("s", "", "").parse("~/x")).doesNotContain("~").endsWith("/x");
    assertThat(List.of("max", "NONE", "35"))
        .map(Param.verbosity("v", "")::parse)
        .containsExactly(100, -1, 35);

    Param<String> algorithm = Param.choice("algorithm", "ignore", "", List.of("ignore", "ring"));
    assertThat(List.of("RING", "1")).map(algorithm::parse).containsOnly("ring");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> algorithm.parse("2"))
        .withMessage("expected one of ignore (0), ring (1)");
  }
}
