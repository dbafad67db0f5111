package org.jmca.base;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What a component's capability says of it. Versions are written {@code major.minor.micro}. */
public record Identity(
    String framework,
    String name,
    List<String> aliases,
    String mcaVersion,
    String apiVersion,
    int wireVersion,
    String version) {
  /** Whether this is its name or an alias, in any case. */
  public boolean answersTo(String word) {
    for (String alias : aliases) {
      if (alias.equalsIgnoreCase(word)) {
        return true;
      }
    }
    return name.equalsIgnoreCase(word);
  }

  /** Such as {@code btl/sm}. */
  @Override
  public String toString() {
    return framework + "/" + name;
  }

  /** Orders by version alone, the lowest first. */
  public int compareVersion(Identity other) {
    return Arrays.compare(numbers(version), numbers(other.version));
  }

  private static int[] numbers(String version) {
    return Stream.of(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
  }
}
