(() => {
'use strict';
// src/print.ts
function printAgain() {
  print();
}
return {
  printAgain
};
})().printAgain()
