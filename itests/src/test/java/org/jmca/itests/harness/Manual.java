package org.jmca.itests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pages under docs/, for tests that run what they show. */
public final class Manual {
  private Manual() {}

  /** A page's fenced blocks of one language, of which it must have some. */
  public static List<String> blocks(String page, String language) throws IOException {
    List<String> blocks =
        Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```")
            .matcher(Files.readString(Distribution.CHECKOUT.resolve("docs").resolve(page)))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks).as("%s blocks of %s", language, page).isNotEmpty();
    return blocks;
  }

  /** Saves each Java block of a page under the name of its class, as a reader would. */
  public static void saveClasses(String page, Path folder) throws IOException {
    for (String source : blocks(page, "java")) {
      Matcher name = Pattern.compile("class (\\w+)").matcher(source);
      assertThat(name.find()).as("a class in %s", source).isTrue();
      Files.writeString(folder.resolve(name.group(1) + ".java"), source);
    }
  }
}
