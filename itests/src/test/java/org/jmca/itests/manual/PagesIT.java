package org.jmca.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.junit.jupiter.api.Test;

/** Checks what the manual's pages refer to. */
class PagesIT {
  private static final Path README = Distribution.CHECKOUT.resolve("README.md");
  private static final Path DOCS = Distribution.CHECKOUT.resolve("docs");
  private static final String LINK = "\\]\\((?!https?:)([^)]+)\\)";

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    List<String> dead = new ArrayList<>();
    for (Path page : pagesIn(Distribution.CHECKOUT, DOCS)) {
      for (String link : found(LINK, page)) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
          dead.add(page.getFileName() + " -> " + link);
        }
      }
    }
    assertThat(dead).isEmpty();
  }

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    assertThat(found(LINK, README))
        .containsAll(pagesIn(DOCS).stream().map(page -> "docs/" + page.getFileName()).toList());
  }

  private static List<Path> pagesIn(Path... folders) {
    return Stream.of(folders)
        .flatMap(folder -> Stream.of(folder.toFile().list()).map(folder::resolve))
        .filter(file -> file.toString().endsWith(".md"))
        .toList();
  }

  private static List<String> anchors(Path page) throws IOException {
    return found("(?m)^#+ (.*)", page).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  /** The first group of each match outside the page's code blocks. */
  private static List<String> found(String regex, Path page) throws IOException {
    String prose = Files.readString(page).replaceAll("(?ms)^```.*?^```", "");
    return Pattern.compile(regex).matcher(prose).results().map(match -> match.group(1)).toList();
  }
}
