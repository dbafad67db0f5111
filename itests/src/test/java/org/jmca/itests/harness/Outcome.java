package org.jmca.itests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a command ended. It has been checked for leftovers. */
public record Outcome(List<String> command, int status, String out, String err) {
  private static final int SHOWN_CHARS = 8000;

  /** Status 0, and nothing on standard error: a healthy job prints nothing of ours. */
  public Outcome assertClean() {
    assertStatus(0);
    assertThat(err).as("standard error of %s", this).isEmpty();
    return this;
  }

  public Outcome assertStatus(int expected) {
    assertThat(status).as("status of %s", this).isEqualTo(expected);
    return this;
  }

  /** A status other than 0, with each of these texts on standard error. */
  public Outcome assertFailed(String... told) {
    assertThat(status).as("status of %s", this).isNotZero();
    for (String text : told) {
      assertThat(err).contains(text);
    }
    return this;
  }

  /** The lines of standard output. */
  public List<String> lines() {
    return out.lines().toList();
  }

  @Override
  public String toString() {
    return "%s%nstatus %d%n--- stdout%n%s%n--- stderr%n%s%n"
        .formatted(String.join(" ", command), status, shown(out), shown(err));
  }

  private static String shown(String text) {
    return text.length() <= SHOWN_CHARS ? text : text.substring(0, SHOWN_CHARS) + "...";
  }
}
