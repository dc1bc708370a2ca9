export { predictFold as default } from "../../estimators/validation/compare-methods.ts";
