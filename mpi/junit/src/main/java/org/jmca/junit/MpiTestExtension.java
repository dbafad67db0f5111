package org.jmca.junit;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one test of each job size that an {@link MpiTest} lists. */
final class MpiTestExtension implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return annotation(context).isPresent();
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    MpiTest test = annotation(context).orElseThrow();
    if (Arrays.stream(test.ranks()).min().orElse(0) < 1) {
      throw new ExtensionConfigurationException(
          "@MpiTest needs ranks of 1 or more, not " + Arrays.toString(test.ranks()));
    }
    if (test.timeoutSeconds() < 1) {
      throw new ExtensionConfigurationException(
          "@MpiTest needs timeoutSeconds of 1 or more, not " + test.timeoutSeconds());
    }
    return Arrays.stream(test.ranks())
        .mapToObj(size -> new JobInvocation(Placements.of(test, size), test.timeoutSeconds()));
  }

  private static Optional<MpiTest> annotation(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getTestMethod(), MpiTest.class);
  }
}
