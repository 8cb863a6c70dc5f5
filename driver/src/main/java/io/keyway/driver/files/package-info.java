/**
 * IMPORT's formats and loader, and the check on every path that IMPORT, EXPORT or BACKUP names.
 * Internal.
 */
@NullMarked
package io.keyway.driver.files;

import org.jspecify.annotations.NullMarked;
