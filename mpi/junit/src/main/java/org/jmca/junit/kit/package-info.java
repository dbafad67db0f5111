/** What the contract test kits share. Internal: it may change in any release. */
package org.jmca.junit.kit;
