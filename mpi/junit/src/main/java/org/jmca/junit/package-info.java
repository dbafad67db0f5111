/** JUnit 5 tests that run on several ranks: see {@link org.jmca.junit.MpiTest}. */
package org.jmca.junit;
