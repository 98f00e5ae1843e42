PGM
  DCL &C *CHAR 3 'LONGER' /* expect: SFX1104 */
  DCL &C *DEC (3 0) /* expect: SFX1103 */
  DCL &BIG *DEC (16 0) /* expect: SFX1104 */
  DCL &LOOP *CHAR 1 STG(*DEFINED) DEFVAR(&LOOP) /* expect: SFX1104 */
  DCLF NOSUCH /* expect: SFX1110 */
  CHGVAR &FIELD 1
  DCL &LATE *CHAR 1 /* expect: SFX1102 */
  ELSE RETURN /* expect: CPD0714 */
  CHGVAR &C (1 /* expect: CPD0013 */
  DOWHILE '1' /* expect: CPD0714 */
ENDPGM
